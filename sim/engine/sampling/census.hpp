#pragma once

#include "sim/engine/requests/thread_context.hpp"
#include "sim/engine/sampling/block_profile.hpp"
#include "sim/engine/totals.hpp"

namespace warpcost::sim {

/// What executing and coalescing every block finds, with no caches and no clock.
struct Census {
    Totals counts;  ///< With no traffic and no time.
    BlockProfile profile;
};

/// Throws the fault of the first block that has one.
Census take_census(const SmSetup& setup, unsigned threads);

/// The counts alone, for about the time that executing `affordable` blocks takes. Where that does
/// not reach, the blocks at each edge of the grid and those inside it are counted from samples.
Totals count_within(const SmSetup& setup, Count affordable, unsigned threads);

/// Null if there is none.
const SiteTotals* same_site_in(const Totals& totals, const SiteTotals& site);

/// Puts the requests that were counted in the place of those that a sample gave. The sample's
/// traffic is scaled to them.
void recount(Totals& sampled, const Totals& counted);

}  // namespace warpcost::sim
