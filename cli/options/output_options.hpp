#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "options/arguments.hpp"
#include "warpcost/output.hpp"

namespace warpcost::cli {

using report::Format;
using report::Output;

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

}  // namespace warpcost::cli
