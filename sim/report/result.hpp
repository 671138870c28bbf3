#pragma once

#include "arch/card.hpp"
#include "sim/engine/simulate.hpp"
#include "sim/launch/launch.hpp"
#include "sim/timing/estimate.hpp"

namespace warpcost {

/// One launch on one card, ready to be shown in any format.
struct Result {
    Totals totals;
    TimeEstimate estimate;
};

Result predict(const Launch& launch, const Card& card, const SimulationOptions& options);

}  // namespace warpcost
