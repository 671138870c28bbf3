#pragma once

#include <filesystem>

#include "sim/input/compiler/options.hpp"

namespace warpcost {

/// The folders, macros and language options with which a project compiles `source`, from the
/// compile_commands.json in `build`. A header takes those of the nearest file that includes it.
SortedOptions options_of_build(const std::filesystem::path& build,
                               const std::filesystem::path& source);

}  // namespace warpcost
