#pragma once

#include <functional>
#include <span>
#include <vector>

namespace warpcost::validate {

struct BoundedValue {
    double value = 0;
    double least = 0;
    double most = 0;
};

using Residuals = std::function<std::vector<double>(std::span<const double> values)>;

/// Minimises the sum of the squared residuals within the bounds, by Levenberg and Marquardt's
/// method. There must be at least as many residuals as values.
std::vector<double> least_squares(std::span<const BoundedValue> start, const Residuals& residuals);

}  // namespace warpcost::validate
