#pragma once

// Reports as text. A new format is a row of `formats`, and its renderer in a folder of report/.

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "warpcost/result.hpp"

namespace warpcost::report {

/// What text, pages and pictures show. The other formats hold the same whatever it is.
struct Shown {
    enum class Layout { results, warps, comparison, sweep };

    Layout layout = Layout::results;
    bool profiler = false;  ///< The profilers' own figures, with their arithmetic.
    std::string swept;      ///< What a sweep varies.
    /// The command that explains a site of a result, if there is one.
    std::function<std::vector<std::string>(const Result&, const Site&)> explain_command;
};

inline constexpr std::size_t page_columns = 100;

enum class Tone { plain, strong, faint, bad, good };

/// Colours text, or leaves it alone.
struct Ink {
    bool colour = false;

    std::string operator()(Tone tone, std::string_view text) const;
};

/// `lead` and then `text`, broken into lines that hang under the text's start.
std::string wrapped(std::string_view lead, std::string_view text,
                    std::size_t columns = page_columns);

enum class Format { text, json, csv, html, svg, diagnostics };

struct Style {
    Format format = Format::text;
    Ink ink;
    bool is_for_file = false;  ///< Text then holds the warnings that standard error shows.
};

using Renderer = std::string(const Report& report, const Style& style, const Shown& shown);
Renderer render_text, render_json, render_csv, render_html, render_svg, render_diagnostics;

struct FormatEntry {
    Format format;
    std::string_view name;  ///< Also the extension of its files.
    Renderer* render;
    bool is_document;  ///< Opened later in another program, and not read as it is printed.
};

/// In the order of Format.
inline constexpr std::array formats{
    FormatEntry{Format::text, "text", render_text, false},
    FormatEntry{Format::json, "json", render_json, false},
    FormatEntry{Format::csv, "csv", render_csv, true},
    FormatEntry{Format::html, "html", render_html, true},
    FormatEntry{Format::svg, "svg", render_svg, true},
    FormatEntry{Format::diagnostics, "diagnostics", render_diagnostics, false},
};

inline const FormatEntry& entry_of(Format format) {
    return formats.at(static_cast<std::size_t>(format));
}

inline std::string render_report(const Report& report, const Style& style,
                                 const Shown& shown = {}) {
    return entry_of(style.format).render(report, style, shown);
}

std::string report_to_json(Report report);

/// Throws an InputError that starts with `file` if the text is no report.
Report report_from_json(std::string_view text, std::string_view file);

/// A list of the cards with those names (all, if there is none), or the rules of a lone one.
std::string render_gpus(const std::vector<std::string>& names, const Style& style);

}  // namespace warpcost::report
