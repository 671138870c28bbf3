#pragma once

#include <cstdint>

#include "base/address.hpp"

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

    /// Multiplies all by `to` / `from`, rounding down.
    void scale(Count to, Count from);
};

/// `count` times `to` / `from`, rounded down; unchanged if `from` is zero.
Count scaled(Count count, Count to, Count from);

using SiteId = std::uint16_t;

}  // namespace warpcost
