#pragma once

// Shapes that add up to an <svg> element. Their classes are those of picture.css.

#include <span>
#include <string>
#include <string_view>

namespace warpcost::report {

class Canvas {
public:
    /// Narrow enough to stay readable on a phone.
    static constexpr double width = 500;

    struct Spot {
        double x = 0;
        double y = 0;
    };
    enum class Anchor { start, middle, end };

    /// The title takes the top 30 units.
    explicit Canvas(std::string_view title);

    void rectangle(Spot corner, Spot extent, std::string_view css_class);
    void line(Spot from, Spot to, std::string_view css_class);
    void path(std::span<const Spot> spots, std::string_view css_class);
    void ring(Spot centre);
    /// The shape and colour of series `number`; `tip` shows on hovering.
    void marker(Spot centre, std::size_t number, std::string_view tip);
    void text(Spot at, std::string_view text, Anchor anchor = Anchor::start,
              std::string_view css_class = "");

    std::string finish(double height) const;

private:
    std::string title_;
    std::string shapes_;
};

std::string series_class(std::size_t number);

}  // namespace warpcost::report
