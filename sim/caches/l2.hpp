#pragma once

#include <bit>

#include "arch/card.hpp"
#include "sim/caches/cache_set.hpp"
#include "sim/caches/span_tags.hpp"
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
    Count partial_write_requests = 0;
    Count fabric_reads = 0;  ///< Requests that go to the other half.
    Count fabric_atomic_sectors = 0;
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
/// 3. A set that takes in a line while 7 of its 16 are dirty writes back the oldest of them, which
///    stays as a clean line. Stores that only hit can thus leave all of L2 dirty.
/// 4. Where there are two halves, a line has its home in one. An SM asks its own half, which keeps
///    a copy of the whole sectors that it reads from or writes to the other. Atomics go straight to
///    the home.
///
/// Storing 128 MiB densely thus leaves 22 MiB of a 50 MiB cache dirty, and writes the rest to DRAM.
/// Not modelled: eviction hints, compression, and invalidating the copy in the other half.
class L2 {
public:
    /// How far a request had to go. One for a line that is still on its way goes as far as that.
    enum class Reach : std::uint8_t { near_half, far_half, dram };

    explicit L2(const Card& card);

    Count capacity_in_lines() const { return Count{sets_per_half_} * halves_ * ways_per_set; }

    unsigned home_of(LineIndex line) const {
        constexpr unsigned lines_per_page = 32;
        constexpr std::uint64_t hashed_bits = 0x6DB6B5AD6B5B6D5BULL;
        return std::popcount(line.value / lines_per_page & hashed_bits) & (halves_ - 1);
    }

    /// The sites of earlier launches are forgotten; their dirty lines are charged to what evicts
    /// them.
    void begin_launch();
    void advance_epoch() { ++epoch_; }

    /// Where a line is kept, for an SM of one half.
    struct Place {
        std::uint32_t near_set = 0;
        std::uint32_t home_set = 0;
        std::uint16_t tag = 0;

        bool is_far() const { return near_set != home_set; }
    };

    Place place(LineIndex line, unsigned half) {
        const SetMap::Place in_half = map_.place(line);
        return {half * sets_per_half_ + in_half.set, home_of(line) * sets_per_half_ + in_half.set,
                tags_.tag_of(in_half.span)};
    }

    void prefetch(Place place) const {
        __builtin_prefetch(&sets_[place.home_set]);
        __builtin_prefetch(&sets_[place.near_set]);
        __builtin_prefetch(&open_[place.home_set]);
        if (has_writers_) __builtin_prefetch(&writes_[place.home_set]);
    }

    // In l2_accesses.hpp.
    Reach read(const LineRequest& request, Place place, TrafficLog& log);
    void write(const LineRequest& request, const ByteMasks& bytes, Place place, TrafficLog& log);
    Reach update(const LineRequest& request, Place place, TrafficLog& log);

private:
    static constexpr unsigned most_dirty_ways = 7;
    static constexpr unsigned masked_lines = 2;

    struct Way {
        SectorMask valid : sectors_per_line;
        SectorMask dirty : sectors_per_line;
    };

    struct alignas(64) Set {
        TagSet<std::uint16_t> lines;
        UseOrder order;
        std::array<Way, ways_per_set> ways;
        std::array<std::uint16_t, 2>
            filled;               ///< The ways filled in `fill_epoch`, and the one before.
        std::uint8_t fill_epoch;  ///< It wraps around.
        std::uint8_t dirty_ways;
        std::array<std::uint8_t, masked_lines> masked_ways;  ///< Plus one; the latest first.
    };
    static_assert(sizeof(Set) == 64, "one of the processor's own cache lines");

    /// What only the dirty lines of a set need.
    struct alignas(64) Writes {
        std::array<SiteId, ways_per_set> sites;  ///< Plus one.
        std::array<ByteMasks, masked_lines> masks;
    };

    /// The latest DRAM transfer in one direction for a pair of sets.
    struct OpenPiece {
        std::uint16_t tag;
        std::uint16_t epoch;
    };

    /// A line in one half, during one request.
    struct Slot {
        Set& set;
        std::uint32_t set_number;
        unsigned way;

        Way& state() const { return set.ways[way]; }
    };

    Slot claim(const LineRequest& request, std::uint32_t number, std::uint16_t tag,
               TrafficLog& log);
    Reach fetch(const LineRequest& request, Slot slot, SectorMask sectors, TrafficLog& log);
    void mark_dirty(const LineRequest& request, Slot slot);
    void merge_bytes(const LineRequest& request, Slot slot, const ByteMasks& bytes,
                     TrafficLog& log);
    void write_back(const LineRequest& cause, Slot slot, TrafficLog& log);
    void note_transfer(Slot slot, bool is_write, Count weight, MemoryActivity& activity);
    void note_fill(Slot slot) const;
    bool is_arriving(Slot slot) const;

    unsigned halves_;
    std::uint32_t sets_per_half_;
    SetMap map_;
    SpanTags tags_;
    bool completes_partial_sectors_;
    std::array<SectorMask, whole_line + 1> fetched_for_{};
    ZeroedArray<Set> sets_;
    ZeroedArray<Writes> writes_;
    ZeroedArray<OpenPiece> open_;
    std::uint32_t epoch_ = 1;
    bool has_writers_ = false;
};

}  // namespace warpcost
