#pragma once

#include <optional>
#include <vector>

#include "sim/engine/simulate.hpp"

namespace warpcost::runtime {

/// What a very small sample of a launch shows. It is too rough to report, but two launches of one
/// kernel are sampled alike, so it tells whether they cost the same.
class Glimpse {
public:
    static constexpr double tolerance = 0.03;

    /// Nothing if a small sample could mislead: where data decide how long a block runs, or blocks
    /// steer each other.
    static std::optional<Glimpse> of(const Launch& launch, const Card& card,
                                     const ExecutionLimits& limits);

    bool resembles(const Glimpse& other) const;

    double simulated_share() const { return simulated_share_; }
    const std::vector<std::size_t>& steering_buffers() const { return steering_buffers_; }

private:
    explicit Glimpse(const Totals& totals);

    std::vector<double> figures_;
    double simulated_share_;
    std::vector<std::size_t> steering_buffers_;
};

}  // namespace warpcost::runtime
