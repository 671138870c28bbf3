#pragma once

#include "sim/report/result.hpp"
#include "sim/timing/estimate.hpp"

namespace warpcost {

/// Adds the warnings and notes that say how far the result can be trusted, and what it means.
void add_caveats(Result& result, const Totals& totals, const TimeEstimate& estimate,
                 const Launch& launch, const Card& card);

}  // namespace warpcost
