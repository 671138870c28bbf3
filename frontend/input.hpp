#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "arch/card.hpp"
#include "frontend/compiler/options.hpp"
#include "sim/launch/launch.hpp"

namespace warpcost {

/// One input and its options, as the user typed them. What is set here overrides a case file.
struct Input {
    enum class Kind { file, text, formula };

    Kind kind = Kind::file;
    std::string value;  ///< A path; CUDA, PTX or a case file from standard input; or a formula.

    std::vector<std::string> cases;     ///< Of a case file; all if empty.
    std::optional<std::string> source;  ///< Replaces the source that a case file names.
    std::optional<std::string> kernel;
    std::optional<std::string> grid;
    std::optional<std::string> size;
    std::optional<std::string> block;
    std::optional<std::string> shared;
    std::optional<std::string> element_type;  ///< Of a formula's arrays.
    std::optional<unsigned> registers;
    std::optional<bool> l1;
    std::vector<std::string> arguments;  ///< NAME=VALUE; a later one wins.
    bool shares_arguments = false;       ///< With other inputs, so one that it lacks is no error.
    CompilerOptions compiler;
};

/// A launch that still has to be compiled for a card. It can fail apart from its neighbours.
struct PlannedLaunch {
    std::string name;
    std::function<Launch(const Card&)> prepare;  ///< Safe to call from several threads.
    std::string file;  ///< The input that it comes from, if that is a file.
};

/// One launch for each case of a case file, or each kernel of a source that names none.
/// A source is compiled to list its kernels; for `likely_card`, that one compile serves both.
std::vector<PlannedLaunch> plan_launches(const Input& input,
                                         ComputeCapability likely_card = {9, 0});

}  // namespace warpcost
