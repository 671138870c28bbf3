#pragma once

#include "sim/engine/totals.hpp"
#include "sim/exec/grid.hpp"

namespace warpcost::sim {

// After a run, for buffers whose values have steered an address or a branch.

/// Throws if a tensor copy has written to one, as its values are not computed.
void refuse_unseen_steering(const Grid& grid);

/// Warns of each that was given no contents.
void warn_of_unfilled_steering(const Grid& grid, Totals& totals);

}  // namespace warpcost::sim
