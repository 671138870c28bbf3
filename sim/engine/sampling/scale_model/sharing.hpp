#pragma once

#include <optional>
#include <vector>

#include "sim/engine/sampling/sampling.hpp"
#include "sim/engine/sampling/scale_model/subgrid.hpp"
#include "sim/memory/folding.hpp"

namespace warpcost::sim {

/// What the blocks of a Subgrid have in common with the others.
struct Sharing {
    std::vector<SharedLines> lines;
    /// The requests that the whole launch sends to L2 for its most wanted line.
    double hottest_line = 0;
    bool fills_l2_early = false;  ///< Or else the first blocks say little of the others.
};

/// `wave` is the subgrid's blocks that run at once. Nothing if the sharing is too irregular to tell
/// the launch's traffic from the subgrid's.
std::optional<Sharing> measure_sharing(Prober& prober, const Subgrid& subgrid, Count wave,
                                       const SamplePlan& plan, const Card& card);

/// Whether groups of blocks read the very same tiles, as in a matrix product. What all blocks read
/// does not count, nor what a few neighbours do.
bool blocks_share_tiles(Prober& prober);

}  // namespace warpcost::sim
