#pragma once

#include <algorithm>
#include <array>
#include <vector>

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
};

using SiteId = std::uint16_t;

/// For each sector of a line, a bit for each byte.
using ByteMasks = std::array<std::uint32_t, sectors_per_line>;

constexpr SectorMask whole_sectors(const ByteMasks& bytes) {
    unsigned whole = 0;
    for (unsigned sector = 0; sector < sectors_per_line; ++sector)
        whole |= unsigned{bytes[sector] == ~0U} << sector;
    return whole;
}

/// What an SM asks of the memory system for one line.
struct LineRequest {
    enum class Kind : std::uint8_t { read, write, atomic };

    LineIndex line;
    Count weight = 1;  ///< The requests of the whole launch that this one stands for.
    SiteId site = 0;
    std::uint16_t cycle = 0;  ///< Wraps around.
    Kind kind : 2 = Kind::read;
    bool starts_trip : 1 = false;  ///< The first of the lines that a warp will wait for together.
    bool adds_floats : 1 = false;
    SectorMask sectors = 0;
    // Lanes of an atomic that meet on one word go in passes, each a request of its own.
    std::uint8_t passes = 1;
    std::uint8_t repeated_sectors = 0;  ///< In the passes after the first.

    Count sector_visits() const { return weight * (sector_count(sectors) + repeated_sectors); }
};

/// One SM's requests of one epoch, in order.
struct Outbox {
    std::vector<LineRequest> requests;
    std::vector<ByteMasks> written;  ///< One for each write.

    /// Its start; the processor sees the pattern from there on.
    void prefetch() const {
        constexpr std::size_t stride = 64 / sizeof(LineRequest);
        for (std::size_t at = 0; at < std::min(requests.size(), 8 * stride); at += stride)
            __builtin_prefetch(&requests[at]);
    }

    void clear() {
        requests.clear();
        written.clear();
    }
};

}  // namespace warpcost
