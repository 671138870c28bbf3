#pragma once

#include "sim/engine/simulate.hpp"
#include "sim/engine/sm/bundle_memo.hpp"
#include "sim/engine/sm/ledger.hpp"
#include "sim/engine/sm/patterns.hpp"

namespace warpcost {

/// What all SMs of one simulation share.
struct SmSetup {
    Grid& grid;
    const Card& card;
    const Coalescer& coalescer;
    Occupancy occupancy;
    Count loop_excerpt = 0;  ///< Turns in each sampled excerpt of a long loop; 0 to run them all.
    const AccessRewrite& rewrite;
};

/// What one thread needs to run any SM.
struct Workbench {
    Workbench(const SmSetup& setup, SiteIndex& sites)
        : patterns(setup.coalescer, setup.grid.program.accesses.size()),
          ledger(setup.grid, sites) {}

    PatternCache patterns;
    Ledger ledger;
    BundleMemo bundles;
};

}  // namespace warpcost
