#pragma once

#include "base/units.hpp"

namespace warpcost {

/// The rates and delays from which time is predicted.
struct Timing {
    Cycles l1_latency;
    Cycles l2_latency;
    Cycles dram_latency;
    double dram_efficiency = 0;  ///< The share of the peak that dense reads reach.
    Seconds launch_cost;         ///< An empty kernel, from cold.
};

}  // namespace warpcost
