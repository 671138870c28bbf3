#include "validate/src/fit/least_squares.hpp"

#include <doctest/doctest.h>

namespace warpcost::validate {

TEST_CASE("a line is fitted to points, within the bounds") {
    // The points lie on y = 1 + 2x.
    const Residuals errors = [](std::span<const double> line) {
        return std::vector{line[0] - 1, line[0] + line[1] - 3, line[0] + 2 * line[1] - 5};
    };
    const auto near = [](double value) { return doctest::Approx(value).epsilon(2e-3); };

    const auto loose = least_squares(std::vector<BoundedValue>{{0, 0, 4}, {4, 0, 4}}, errors);
    CHECK(loose[0] == near(1));
    CHECK(loose[1] == near(2));

    // With a slope of 1, the best line goes through the mean point, (1, 3).
    const auto held = least_squares(std::vector<BoundedValue>{{1, 0, 4}, {0.5, 0, 1}}, errors);
    CHECK(held[0] == near(2));
    CHECK(held[1] == near(1));
}

}  // namespace warpcost::validate
