#include "report/html/page.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "base/text/text.hpp"
#include "embedded/style_sheets.hpp"
#include "report/svg/canvas.hpp"

namespace warpcost::report {
namespace {

/// Defined once, and outside the pictures, since a hidden picture lends no pattern to others.
constexpr std::string_view hatch_pattern =
    R"svg(<defs><pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" )svg"
    R"svg(patternTransform="rotate(45)"><path d="M2 0v5" class="hatching"/></pattern></defs>)svg";

std::string_view style_sheet(std::string_view name) {
    return find_embedded(style_sheets(), name).value_or("");
}

/// The bytes of the UTF-8 character at the start of `text`, or zero if there is none.
std::size_t character_bytes(std::string_view text) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    if (byte(0) < 0x80) return 1;
    const std::size_t length = std::countl_one(byte(0));
    if (byte(0) < 0xC2 || byte(0) > 0xF4 || length > text.size()) return 0;
    for (std::size_t at = 1; at < length; ++at) {
        if (std::countl_one(byte(at)) != 1) return 0;
    }
    return length;
}

}  // namespace

std::string escaped(std::string_view text) {
    const std::string safe = printable(text);
    std::string markup;
    for (std::string_view rest = safe; !rest.empty();) {
        const std::size_t length = character_bytes(rest);
        switch (rest.front()) {
            case '&': markup += "&amp;"; break;
            case '<': markup += "&lt;"; break;
            case '>': markup += "&gt;"; break;
            case '"': markup += "&quot;"; break;
            case '\'': markup += "&#39;"; break;
            default: markup += length == 0 ? "?" : rest.substr(0, length);
        }
        rest.remove_prefix(length == 0 ? 1 : length);
    }
    return markup;
}

std::string element(std::string_view tag, std::string_view text, std::string_view css_class) {
    return container(tag, escaped(text), css_class);
}

std::string container(std::string_view tag, std::string_view html, std::string_view css_class) {
    if (css_class.empty()) return fmt::format("<{0}>{1}</{0}>", tag, html);
    return fmt::format("<{0} class=\"{2}\">{1}</{0}>", tag, html, css_class);
}

std::string_view css_class_of(Tone tone) {
    static constexpr std::array<std::string_view, 5> names{"", "strong", "faint", "bad", "good"};
    return names.at(static_cast<std::size_t>(tone));
}

std::string html_page(std::string_view title, std::string_view body) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="warpcost {version}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{page}{picture}</style>
</head>
<body>
<svg class="patterns" aria-hidden="true">{hatch}</svg>
<h1>{title}</h1>
{body}
</body>
</html>
)",
                       fmt::arg("version", WARPCOST_VERSION), fmt::arg("title", escaped(title)),
                       fmt::arg("page", style_sheet("html/page.css")),
                       fmt::arg("picture", style_sheet("svg/picture.css")),
                       fmt::arg("hatch", hatch_pattern), fmt::arg("body", body));
}

std::string stacked(std::span<const std::string> pictures) {
    if (pictures.size() == 1) return pictures.front();
    constexpr std::string_view height_key = "height=\"";
    std::string parts;
    int top = 0;
    for (const std::string& picture : pictures) {
        parts += fmt::format("<g transform=\"translate(0 {})\">{}</g>\n", top, picture);
        top += std::stoi(picture.substr(picture.find(height_key) + height_key.size(), 16));
    }
    return fmt::format(R"(<svg viewBox="0 0 {0} {1}" width="{0}" height="{1}">{2}</svg>)",
                       Canvas::width, top, parts);
}

std::string captioned(const std::string& picture, std::span<const std::string> sentences) {
    if (sentences.empty()) return picture;
    constexpr std::size_t line_columns = 72;
    constexpr double line_height = 16;
    Canvas canvas("Before you rely on this");
    double baseline = 22;
    for (const std::string& sentence : sentences) {
        const std::string lines = wrapped("", sentence, line_columns);
        for (const std::string_view line : split(trim(lines), '\n'))
            canvas.text({8, baseline += line_height}, line, Canvas::Anchor::start, "faint");
        baseline += line_height / 4;
    }
    return stacked(std::array{picture, canvas.finish(baseline + line_height / 2)});
}

std::string svg_file(std::string_view picture) {
    constexpr std::string_view tag = "<svg";
    const std::size_t contents = picture.find('>') + 1;
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\"{}\n<!-- warpcost {} "
        "-->\n<style>\n{}</style>{}{}\n",
        picture.substr(tag.size(), contents - tag.size()), WARPCOST_VERSION,
        style_sheet("svg/picture.css"), hatch_pattern, picture.substr(contents));
}

}  // namespace warpcost::report
