#pragma once

#include "sim/engine/requests/async_copy.hpp"
#include "sim/engine/requests/bundle_memo.hpp"
#include "sim/engine/requests/global_request.hpp"
#include "sim/engine/requests/patterns.hpp"
#include "sim/engine/requests/rewrite.hpp"
#include "sim/engine/requests/stats.hpp"
#include "sim/engine/sampling/loop_skipper.hpp"
#include "sim/engine/sampling/scale_model/subgrid.hpp"
#include "sim/launch/occupancy.hpp"
#include "sim/memory/folding.hpp"

namespace warpcost::sim {

class SteadyState;

/// What all SMs of one simulation share.
struct SmSetup {
    Grid& grid;
    const Card& card;
    const Coalescer& coalescer;
    Occupancy occupancy;
    Subgrid subgrid;  ///< The clusters that this card runs: all, unless it is a scale model.
    std::span<const SharedLines> shared_lines;  ///< Of a scale model.
    LoopSampling loops;
    const AccessRewrite& rewrite;
    bool uses_fast_paths = true;                ///< As in SimulationOptions.
    bool is_warm = false;                       ///< The caches have its code and constants.
    const SteadyState* steady_state = nullptr;  ///< If the simulation may end early.

    /// The launch's clusters for each of the subgrid's.
    double parts() const {
        return static_cast<double>(grid.clusters().volume()) / static_cast<double>(subgrid.size);
    }
};

/// What one thread needs to run any SM.
struct ThreadContext {
    ThreadContext(const SmSetup& setup, SiteIndex& sites)
        : patterns(setup.coalescer, setup.grid.program.accesses.size()), stats(setup.grid, sites) {}

    PatternCache patterns;
    Stats stats;
    BundleMemo bundles;
    BypassingCopy copy;
};

}  // namespace warpcost::sim
