#pragma once

#include <string>
#include <vector>

#include "sim/coalescing/coalescer.hpp"
#include "sim/engine/occupancy.hpp"
#include "sim/exec/execute.hpp"
#include "sim/timing/demand.hpp"

namespace warpcost {

/// What became of requests in the caches. Write-backs are charged to the site that dirtied them.
struct CacheTraffic {
    Count tag_wavefronts = 0;
    Count l1_hit_sectors = 0;
    Count l2_read_requests = 0;
    Count l2_read_sectors = 0;
    Count l2_read_hit_sectors = 0;
    Count l2_write_requests = 0;
    Count l2_write_sectors = 0;
    Count l2_atomic_requests = 0;
    Count l2_atomic_sectors = 0;
    Count l2_fabric_sectors = 0;
    Count dram_read_bytes = 0;
    Count dram_write_bytes = 0;

    void add(const CacheTraffic& other);
};

/// All the instructions with one line, buffer, space, operation and width.
struct SiteTotals {
    Location location;
    std::string buffer;
    Space space = Space::global;
    Operation operation = Operation::load;
    unsigned width = 0;

    Count requests = 0;
    RequestCost cost;
    CacheTraffic traffic;
    TracedAccess costliest;  ///< The first request with the most excess over its ideal.
};

/// The part of a buffer that the launch touches, relative to its address.
struct BufferExtent {
    std::int64_t first = 0;
    std::int64_t end = 0;
};

/// All that a simulation finds, for the whole launch.
struct Totals {
    std::vector<SiteTotals> sites;      ///< In the order of the source.
    std::vector<BufferExtent> extents;  ///< One for each of Launch::buffers; whole only if exact.
    std::vector<std::size_t> steering_buffers;  ///< Those whose contents decided all this.
    Count ptx_warp_instructions = 0;
    Occupancy occupancy;
    Demand demand;
    bool exact = true;
    double simulated_share = 1;  ///< Of the launch's instructions.
    std::vector<std::string> warnings;
};

}  // namespace warpcost
