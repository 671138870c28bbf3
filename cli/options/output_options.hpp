#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "analysis/result/result.hpp"
#include "cli/options/arguments.hpp"
#include "cli/streams/output.hpp"

namespace warpcost::cli {

/// --format and -o.
OptionGroup output_options();

/// Without --format, the file's extension decides. Call it before long work: it refuses a format
/// that is not `offered` (by default, all are), and a file that could not be written or that is one
/// of the inputs.
Output output_of(const Arguments& arguments, std::initializer_list<Format> offered = {});

/// Refuses a file, named by `flag`, that could not be written or that is one of the inputs.
/// Call it before anything is read: an input that is found later is refused on writing.
void check_destination(const std::filesystem::path& file, std::string_view flag,
                       const Arguments& arguments);

/// What the results need to hold for this output.
Extras extras_for(const Arguments& arguments, const Output& output);

}  // namespace warpcost::cli
