#pragma once

#include <span>
#include <string>

namespace warpcost::cli {

/// Runs a command line, given without the program's name, and returns the exit status.
int run_application(std::span<const std::string> words);

}  // namespace warpcost::cli
