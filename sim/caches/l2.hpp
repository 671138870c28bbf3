#pragma once

#include <bit>

#include "arch/card.hpp"
#include "sim/caches/cache_set.hpp"
#include "sim/caches/traffic.hpp"
#include "sim/caches/zeroed_array.hpp"

namespace warpcost {

/// What the memory system has done, weighted, apart from what is charged to sites.
struct MemoryActivity {
    Count dram_line_reads = 0;  ///< Transfers of up to one line.
    Count dram_line_writes = 0;
    Count dram_read_opens = 0;  ///< Those of them that had no recent neighbour in their 256 B.
    Count dram_write_opens = 0;
    Count partial_write_sectors = 0;  ///< Arriving from the SMs.
    Count new_lines = 0;
    Count simulated_new_lines = 0;  ///< Not weighted.
};

struct TrafficLog {
    std::vector<CacheTraffic> sites;
    MemoryActivity activity;
};

/// The second-level cache: write-back, 128 B lines of four sectors, 16 ways, least recently used
/// out first. The rules were read from an H100's counters.
///
/// 1. A load that misses fetches the aligned pieces of the DRAM's fetch size that it touches.
/// 2. A store fetches nothing. A sector that it writes in part keeps a mask of its bytes. A set has
///    masks for two lines; a line that loses them is written back, and on a card with ECC its
///    incomplete sectors are read first.
/// 3. At most 7 of a set's 16 lines are dirty. The oldest is written back, and stays as a clean
/// line.
/// 4. Where there are two halves, a line has its home in one. An SM asks its own half, which keeps
/// a
///    copy of what it reads from or writes to the other. Atomics go straight to the home.
///
/// Storing 128 MiB densely thus leaves 22 MiB of a 50 MiB cache dirty, and writes the rest to DRAM.
/// Not modelled: eviction hints, compression, and invalidating the copy in the other half.
class L2 {
public:
    /// How far a request had to go. One for a line that is still on its way goes as far as that.
    enum class Reach : std::uint8_t { near_half, far_half, dram };

    explicit L2(const Card& card);

    Count capacity_in_lines() const { return Count{sets_per_half_} * halves_ * TagSet::ways; }

    unsigned home_of(LineIndex line) const {
        constexpr unsigned lines_per_page = 32;
        constexpr std::uint64_t hashed_bits = 0x6DB6B5AD6B5B6D5BULL;
        return std::popcount(line.value / lines_per_page & hashed_bits) & (halves_ - 1);
    }

    /// The sites of earlier launches are forgotten; their dirty lines are charged to what evicts
    /// them.
    void begin_launch();
    void advance_epoch() { ++epoch_; }

    CachePlace place(LineIndex line) const { return map_.place(line); }
    void prefetch(const LineRequest& request, CachePlace place, unsigned half) {
        const std::size_t home = std::size_t{home_of(request.line)} * sets_per_half_ + place.set;
        for (const std::size_t number : {std::size_t{half} * sets_per_half_ + place.set, home}) {
            __builtin_prefetch(&sets_[number].lines);
            __builtin_prefetch(&sets_[number].order);
        }
        if (has_writers_) __builtin_prefetch(&sets_[home].masks);
        __builtin_prefetch(&open_[home]);
    }

    // In l2_accesses.hpp.
    Reach read(const LineRequest& request, CachePlace place, unsigned half, TrafficLog& log);
    void write(const LineRequest& request, const ByteMasks& bytes, CachePlace place, unsigned half,
               TrafficLog& log);
    Reach update(const LineRequest& request, CachePlace place, unsigned half, TrafficLog& log);

private:
    static constexpr unsigned most_dirty_ways = 7;
    static constexpr unsigned masked_lines = 2;
    static constexpr unsigned epochs_arriving = 2;

    struct alignas(64) Set {
        TagSet lines;
        UseOrder order;
        std::array<SectorMask, TagSet::ways> valid;
        std::array<SectorMask, TagSet::ways> dirty;
        std::array<std::uint8_t, TagSet::ways> filled_in;  ///< The epoch; it wraps around.
        std::uint8_t dirty_ways;
        std::array<std::uint8_t, masked_lines> masked_ways;    ///< Plus one; the latest first.
        alignas(64) std::array<SiteId, TagSet::ways> writers;  ///< Plus one.
        std::array<ByteMasks, masked_lines> masks;
    };

    /// The latest DRAM transfer in one direction for a pair of sets.
    struct OpenPiece {
        std::uint32_t tag;
        std::uint32_t epoch;
    };

    /// A line in one half, during one request.
    struct Slot {
        Set& set;
        std::uint32_t set_number;
        unsigned way;
    };

    Slot claim(const LineRequest& request, CachePlace place, unsigned half, TrafficLog& log);
    Reach fetch(const LineRequest& request, Slot slot, SectorMask sectors, TrafficLog& log);
    void mark_dirty(const LineRequest& request, Slot slot, TrafficLog& log);
    void merge_bytes(const LineRequest& request, Slot slot, const ByteMasks& bytes,
                     TrafficLog& log);
    void write_back(const LineRequest& cause, Slot slot, TrafficLog& log);
    void note_transfer(Slot slot, bool is_write, Count weight, MemoryActivity& activity);
    bool is_arriving(Slot slot) const {
        return static_cast<std::uint8_t>(epoch_ - slot.set.filled_in[slot.way]) < epochs_arriving;
    }

    unsigned halves_;
    std::uint32_t sets_per_half_;
    SetMap map_;
    bool completes_partial_sectors_;
    std::array<SectorMask, whole_line + 1> fetched_for_{};
    ZeroedArray<Set> sets_;
    ZeroedArray<OpenPiece> open_;
    std::uint32_t epoch_ = 1;
    bool has_writers_ = false;
};

}  // namespace warpcost
