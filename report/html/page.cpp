#include "report/html/page.hpp"

#include <fmt/core.h>
#include <glib.h>
#include <kainjow/mustache.hpp>

#include <array>

#include "base/text/text.hpp"
#include "embedded/page_assets.hpp"
#include "report/svg/canvas.hpp"

namespace warpcost::report {
namespace {

/// Defined once, and outside the pictures, since a hidden picture lends no pattern to others.
constexpr std::string_view hatch_pattern =
    R"svg(<defs><pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" )svg"
    R"svg(patternTransform="rotate(45)"><path d="M2 0v5" class="hatching"/></pattern></defs>)svg";

std::string_view asset(std::string_view name) {
    return find_embedded(page_assets(), name).value_or("");
}

}  // namespace

std::string escaped(std::string_view text) {
    g_autofree char* valid = g_utf8_make_valid(printable(text).c_str(), -1);
    const std::string markup = kainjow::mustache::html_escape(replace_all(valid, "\uFFFD", "?"));
    return replace_all(markup, "&apos;", "&#39;");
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
    kainjow::mustache::mustache page{std::string(asset("html/page.mustache"))};
    page.set_custom_escape(escaped);
    kainjow::mustache::data values;
    values.set("version", WARPCOST_VERSION);
    values.set("title", std::string(title));
    values.set("page_style", std::string(asset("html/page.css")));
    values.set("picture_style", std::string(asset("svg/picture.css")));
    values.set("hatch", std::string(hatch_pattern));
    values.set("body", std::string(body));
    return page.render(values);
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
        asset("svg/picture.css"), hatch_pattern, picture.substr(contents));
}

}  // namespace warpcost::report
