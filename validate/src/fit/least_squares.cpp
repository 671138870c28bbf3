#include "validate/src/fit/least_squares.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace warpcost::validate {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

VectorXd residuals_at(const VectorXd& values, const Residuals& residuals) {
    const std::vector<double> found =
        residuals({values.data(), static_cast<std::size_t>(values.size())});
    return Eigen::Map<const VectorXd>(found.data(), static_cast<Index>(found.size()));
}

/// By central differences, wide enough to see across the corners of a maximum.
MatrixXd jacobian_at(const VectorXd& values, Index rows, const Residuals& residuals) {
    constexpr double nudge = 2e-3;
    MatrixXd jacobian(rows, values.size());
    for (Index k = 0; k < values.size(); ++k) {
        const VectorXd change = VectorXd::Unit(values.size(), k) * nudge;
        jacobian.col(k) =
            (residuals_at(values + change, residuals) - residuals_at(values - change, residuals)) /
            (2 * nudge);
    }
    return jacobian;
}

}  // namespace

std::vector<double> least_squares(std::span<const BoundedValue> start, const Residuals& residuals) {
    constexpr int most_steps = 40;
    constexpr double most_damping = 1e6;
    constexpr double worthwhile_gain = 1e-4;
    const auto count = static_cast<Index>(start.size());
    VectorXd values(count);
    VectorXd least(count);
    VectorXd most(count);
    for (Index k = 0; k < count; ++k) {
        least[k] = start[k].least;
        most[k] = start[k].most;
        values[k] = std::clamp(start[k].value, least[k], most[k]);
    }

    VectorXd errors = residuals_at(values, residuals);
    double damping = 1;
    for (int step = 0; step < most_steps && damping < most_damping; ++step) {
        MatrixXd jacobian = jacobian_at(values, errors.size(), residuals);
        for (Index k = 0; k < count; ++k) {
            // A value that presses against its bound sits this step out.
            const double slope = jacobian.col(k).dot(errors);
            if ((values[k] <= least[k] && slope > 0) || (values[k] >= most[k] && slope < 0))
                jacobian.col(k).setZero();
        }
        const MatrixXd normal = jacobian.transpose().lazyProduct(jacobian);
        const VectorXd gradient = jacobian.transpose().lazyProduct(errors);
        const double before = errors.squaredNorm();
        for (; damping < most_damping; damping *= 4) {
            const MatrixXd damped = normal + damping * MatrixXd::Identity(count, count);
            const VectorXd tried =
                (values - damped.ldlt().solve(gradient)).cwiseMax(least).cwiseMin(most);
            const VectorXd tried_errors = residuals_at(tried, residuals);
            if (tried_errors.squaredNorm() >= before) continue;
            values = tried;
            errors = tried_errors;
            damping /= 4;
            break;
        }
        if (damping < 1 && errors.squaredNorm() > before * (1 - worthwhile_gain)) break;
    }
    return {values.begin(), values.end()};
}

}  // namespace warpcost::validate
