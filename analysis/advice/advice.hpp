#pragma once

#include <vector>

#include "sim/engine/simulate.hpp"
#include "warpcost/advice.hpp"

namespace warpcost {

/// The changes that `totals` call for, the largest gain first. `options` are those that the launch
/// was simulated with. A kernel with nothing to mend gets no advice, and costs no simulation.
std::vector<Advice> advise(const Totals& totals, const Launch& launch, const Card& card,
                           const SimulationOptions& options, bool is_timed);

}  // namespace warpcost
