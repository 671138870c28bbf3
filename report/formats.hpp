#pragma once

// The output formats. A new one is a row of `formats`, and its renderer in a folder of its own.

#include <array>
#include <string>
#include <string_view>

#include "report/shown.hpp"
#include "report/text/terminal.hpp"

namespace warpcost::report {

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

}  // namespace warpcost::report
