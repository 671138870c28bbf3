#pragma once

#include "sim/engine/requests/workbench.hpp"
#include "sim/engine/totals.hpp"

namespace warpcost {

/// The part of a launch's totals that a ledger holds.
Totals counts_in(Ledger& ledger, const SiteIndex& sites, const SmSetup& setup);

}  // namespace warpcost
