#pragma once

#include <stdexcept>
#include <string>

namespace warpcost {

/// A failure that the user can act on. Its message says what, where, and what to do instead.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The input is wrong, or asks for what cannot be modelled. Exit status 2.
class InputError : public Error {
public:
    using Error::Error;
};

/// The card cannot run this launch. Among several cards, this is only that card's error.
class CardLimitError : public InputError {
public:
    using InputError::InputError;
};

/// This machine lacks something, such as a compiler or a GPU. Exit status 3.
class MachineError : public Error {
public:
    using Error::Error;
};

/// Why a figure may not be what the user is after.
struct Warning {
    std::string code;  ///< For scripts; docs/reports.md lists them.
    std::string text;

    bool operator==(const Warning&) const = default;
};

}  // namespace warpcost
