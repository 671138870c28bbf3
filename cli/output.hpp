#pragma once

// Where a command's report goes, and in which format.

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "cli/options.hpp"
#include "cli/render/terminal.hpp"

namespace warpcost::cli {

enum class Format { text, json, csv, html, svg, diagnostics };

enum class Stream { output, error };

struct Output {
    Format format = Format::text;
    std::optional<std::filesystem::path> file;
    Stream stream = Stream::output;  ///< Used if there is no file.

    Ink ink() const;

    /// Writes all of the text, or throws.
    void write(std::string_view text) const;
};

/// --format and -o.
OptionGroup output_options();

/// Without --format, the file's extension decides. Call it before long work: it refuses a format
/// that is not `offered`, and a file that could not be written or that is one of the inputs.
Output output_of(const Arguments& arguments, std::initializer_list<Format> offered = {
                                                 Format::text, Format::json, Format::csv,
                                                 Format::html, Format::svg, Format::diagnostics});

/// Refuses a file, named by `flag`, that could not be written or that is one of the inputs.
void check_destination(const std::filesystem::path& file, std::string_view flag,
                       const Arguments& arguments);

bool is_terminal(Stream stream);

void print_output(std::string_view text);
void print_error(std::string_view message);    ///< "error: ..." on standard error.
void print_warning(std::string_view message);  ///< "warning: ..." on standard error.

}  // namespace warpcost::cli
