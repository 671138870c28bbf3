#include "report/svg/canvas.hpp"

#include <fmt/core.h>

#include <array>

#include "report/html/page.hpp"

namespace warpcost::report {

Canvas::Canvas(std::string_view title) : title_(escaped(title)) {
    text({8, 18}, shortened(title, 62), Anchor::start, "title");
}

void Canvas::rectangle(Spot corner, Spot extent, std::string_view css_class) {
    shapes_ +=
        fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}"/>)",
                    corner.x, corner.y, extent.x, extent.y, css_class);
}

void Canvas::line(Spot from, Spot to, std::string_view css_class) {
    path(std::array{from, to}, css_class);
}

void Canvas::path(std::span<const Spot> spots, std::string_view css_class) {
    std::string points;
    for (const Spot& spot : spots) points += fmt::format("{:.1f},{:.1f} ", spot.x, spot.y);
    shapes_ += fmt::format(R"(<polyline points="{}" class="{}"/>)", points, css_class);
}

void Canvas::ring(Spot centre) {
    shapes_ +=
        fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="8" class="ring"/>)", centre.x, centre.y);
}

void Canvas::marker(Spot centre, std::size_t number, std::string_view tip) {
    // Five shapes against six colours, so that thirty series differ.
    static constexpr std::array<std::string_view, 5> outlines{
        "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z", "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z",
        "m0 4l4-7h-8z"};
    shapes_ += fmt::format(R"(<path d="M{:.1f} {:.1f}{}" class="{}">{}</path>)", centre.x, centre.y,
                           outlines.at(number % outlines.size()), series_class(number),
                           element("title", tip));
}

void Canvas::text(Spot at, std::string_view text, Anchor anchor, std::string_view css_class) {
    static constexpr std::array<std::string_view, 3> anchors{"start", "middle", "end"};
    shapes_ +=
        fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" class="{}">{}</text>)", at.x,
                    at.y, anchors.at(static_cast<std::size_t>(anchor)), css_class, escaped(text));
    shapes_ += '\n';
}

std::string Canvas::finish(double height) const {
    return fmt::format(
        R"(<svg viewBox="0 0 {0} {1:.0f}" width="{0}" height="{1:.0f}" role="img" aria-label="{2}">)"
        R"(<rect width="100%" height="100%" class="paper"/>{3}</svg>)",
        width, height, title_, shapes_);
}

std::string series_class(std::size_t number) { return fmt::format("s{}", number % 6); }

}  // namespace warpcost::report
