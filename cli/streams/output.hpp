#pragma once

// Where a command's report goes, and in which format.

#include <filesystem>
#include <optional>
#include <string_view>

#include "report/formats.hpp"

namespace warpcost::cli {

using report::Format;

enum class Stream { output, error };

struct Output {
    Format format = Format::text;
    std::optional<std::filesystem::path> file;
    Stream stream = Stream::output;  ///< Used if there is no file.

    report::Style style() const;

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

/// On standard error: the report's own warnings, and those of its results if they could go unseen.
void print_caveats(const Report& report, const Output& output);

}  // namespace warpcost::cli
