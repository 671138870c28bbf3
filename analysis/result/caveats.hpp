#pragma once

#include "analysis/result/result.hpp"
#include "sim/timing/estimate.hpp"

namespace warpcost {

ExecutedCode executed_code(const Totals& totals, const Launch& launch);

/// Empty if a time can be given: nothing is guessed or left out that it would rest on.
std::string why_no_time(const Totals& totals, const Launch& launch, const Card& card);

/// Adds the warnings and notes that say how far the result can be trusted, and what it means.
void add_caveats(Result& result, const Totals& totals, const TimeEstimate& estimate,
                 const Launch& launch, const Card& card);

}  // namespace warpcost
