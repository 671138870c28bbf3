#pragma once

// Where a command's report goes, and in which format.

#include <filesystem>
#include <optional>
#include <string_view>

#include "cli/output/terminal.hpp"

namespace warpcost::cli {

enum class Format { text, json, csv, html, svg, diagnostics };

enum class Stream { output, error };

struct Output {
    Format format = Format::text;
    std::optional<std::filesystem::path> file;
    Stream stream = Stream::output;  ///< Used if there is no file.

    Ink ink() const;

    /// Whether a person or a script sees the report as it is made. Sheets, pages and pictures on
    /// standard output are on their way to a file.
    bool is_read_at_once() const;

    /// Writes all of the text, or throws.
    void write(std::string_view text) const;
};

bool is_terminal(Stream stream);

void print_output(std::string_view text);
void print_error(std::string_view message);    ///< "error: ..." on standard error.
void print_warning(std::string_view message);  ///< "warning: ..." on standard error.

}  // namespace warpcost::cli
