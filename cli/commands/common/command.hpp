#pragma once

// A command is one file in cli/commands/, a declaration below, and a row in cli/application.cpp.

#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options/arguments.hpp"

namespace warpcost::cli {

/// Exit statuses. Where several apply, the highest wins.
namespace status {
inline constexpr int done = 0;
inline constexpr int limit_exceeded = 1;
inline constexpr int bad_input = 2;
inline constexpr int machine_lacks = 3;
}  // namespace status

struct Command {
    std::string_view name;
    std::string_view summary;      ///< One line, for the list of commands.
    std::string_view operands;     ///< As the usage line shows them: "INPUT...".
    std::string_view description;  ///< Paragraphs, which --help wraps.
    std::vector<std::string_view> examples;
    std::vector<OptionGroup> options;
    /// Returns the exit status. An Error that it throws is printed, and sets the status.
    int (*run)(const Arguments&) = nullptr;
    bool passes_arguments_on = false;  ///< Whether what follows `--` goes to Arguments::trailing.
};

Command predict_command();
Command explain_command();
Command compare_command();
Command sweep_command();
Command run_command();
Command validate_command();
Command calibrate_command();
Command gpus_command();

/// The status that a failure calls for, and what to tell the user of it.
int status_of(const std::exception& failure);
std::string message_of(const std::exception& failure);

}  // namespace warpcost::cli
