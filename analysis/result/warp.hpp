#pragma once

#include <vector>

#include "sim/coalescing/explanation.hpp"
#include "sim/exec/execute.hpp"

namespace warpcost {

/// 32 floats in a row, from address 0: what shows a rule at its plainest.
WarpAccess dense_access(Space space, Operation operation);

ExplainedWarp explain_warp(const TracedAccess& traced, const Card& card, std::optional<bool> l1);

/// The same with the instruction.
ExplainedWarp explain_warp(const TracedAccess& traced, const Card& card, const Launch& launch);

}  // namespace warpcost
