#include "validate/src/fit/least_squares.hpp"

#include <cminpack.h>

#include <algorithm>
#include <cmath>

namespace warpcost::validate {
namespace {

/// MINPACK knows no bounds, so it moves an angle for each value, whose sine spans the value's
/// range.
struct Problem {
    std::span<const BoundedValue> bounds;
    const Residuals& residuals;

    std::vector<double> values_at(const double* angles) const {
        std::vector<double> values(bounds.size());
        for (std::size_t k = 0; k < values.size(); ++k)
            values[k] = std::lerp(bounds[k].least, bounds[k].most, (1 + std::sin(angles[k])) / 2);
        return values;
    }
};

/// The slopes are central differences, wide enough to see across the corners of a maximum.
int evaluate(void* context, int rows, int columns, const double* angles, double* errors,
             double* slopes, int /*stride*/, int wanted) {
    constexpr double nudge = 2e-3;
    const Problem& problem = *static_cast<const Problem*>(context);
    const auto errors_at = [&](int column, double change) {
        std::vector<double> moved(angles, angles + columns);
        moved[column] += change;
        return problem.residuals(problem.values_at(moved.data()));
    };
    if (wanted == 1) std::ranges::copy(errors_at(0, 0), errors);
    for (int column = 0; wanted == 2 && column < columns; ++column, slopes += rows) {
        std::ranges::transform(
            errors_at(column, nudge), errors_at(column, -nudge), slopes,
            [](double above, double below) { return (above - below) / (2 * nudge); });
    }
    return 0;
}

}  // namespace

std::vector<double> least_squares(std::span<const BoundedValue> start, const Residuals& residuals) {
    constexpr double tolerance = 1e-5;
    constexpr int most_steps = 200;
    constexpr double innermost = 0.99;  // On a bound the sine is flat, and a value could not leave.
    std::vector<double> angles;
    angles.reserve(start.size());
    for (const BoundedValue& each : start) {
        const double share =
            each.most > each.least ? (each.value - each.least) / (each.most - each.least) : 0;
        angles.push_back(std::asin(std::clamp(2 * share - 1, -innermost, innermost)));
    }
    Problem problem{start, residuals};
    std::vector<double> errors = residuals(problem.values_at(angles.data()));
    const auto rows = static_cast<int>(errors.size());
    const auto columns = static_cast<int>(angles.size());
    std::vector<double> slopes(errors.size() * angles.size());
    std::vector<double> scales(angles.size(), 1);
    std::vector<int> pivots(angles.size());
    std::vector work(5, errors);
    int evaluations = 0;
    int steps = 0;
    lmder(evaluate, &problem, rows, columns, angles.data(), errors.data(), slopes.data(), rows,
          tolerance, tolerance, 0, most_steps, scales.data(), /*mode=*/2, /*factor=*/0.1, 0,
          &evaluations, &steps, pivots.data(), work[0].data(), work[1].data(), work[2].data(),
          work[3].data(), work[4].data());
    return problem.values_at(angles.data());
}

}  // namespace warpcost::validate
