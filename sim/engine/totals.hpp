#pragma once

#include <string>
#include <vector>

#include "base/warning.hpp"
#include "sim/coalescing/coalescer.hpp"
#include "sim/exec/execute.hpp"
#include "sim/launch/occupancy.hpp"
#include "sim/memory/traffic.hpp"
#include "sim/timing/launch_time.hpp"
#include "warpcost/site.hpp"

namespace warpcost::sim {

/// A site, with what only the simulation knows of it. Its text and hit rates are not yet filled in.
struct SiteTotals : Site {
    TracedAccess costliest;  ///< The first request with the most excess over its ideal.
    bool retries = false;    ///< A compare-and-swap that a loop repeats until it succeeds.
};

/// All that a simulation finds, for the whole launch.
struct Totals {
    std::vector<SiteTotals> sites;      ///< In the order of the source.
    std::vector<BufferExtent> extents;  ///< One for each of Launch::buffers; whole only if exact.
    std::vector<std::size_t> steering_buffers;  ///< Those whose contents decided all this.
    Count ptx_warp_instructions = 0;
    double machine_instructions = 0;  ///< Estimated, if PTX was executed.
    /// How many warps pass each jump and each `count` of the IR, in the order of its basic blocks.
    std::vector<Count> basic_block_counts;
    Occupancy occupancy;
    LaunchTime timing;
    bool is_sass = false;
    std::string why_not_lifted;
    bool exact = true;
    double simulated_share = 1;  ///< Of the launch's instructions.
    /// What finding all this took, in rough nanoseconds that are the same on every machine.
    double work = 0;
    std::vector<Warning> warnings;
};

}  // namespace warpcost::sim
