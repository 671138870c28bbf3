#pragma once

#include <bit>
#include <cstring>

#include "sim/card.hpp"
#include "sim/memory/cache_set.hpp"
#include "sim/memory/folding.hpp"
#include "sim/memory/packet.hpp"
#include "sim/memory/slice_map.hpp"
#include "sim/memory/zeroed_array.hpp"

namespace warpcost::sim {

/// The sectors of a line in L2. They are read as whole words: GCC spills bytes, and reloads them
/// slowly.
class L2Way {
public:
    unsigned valid() const { return bits_ & whole_line; }
    unsigned dirty() const { return bits_ >> sectors_per_line; }
    unsigned incomplete() const { return dirty() & ~unsigned{bits_}; }
    void validate(unsigned sectors) { bits_ |= sectors; }
    void invalidate(unsigned sectors) { bits_ &= ~sectors; }
    void mark_dirty(unsigned sectors) { bits_ |= sectors << sectors_per_line; }
    void clean() { bits_ &= whole_line; }

private:
    char8_t bits_;  ///< Unlike an unsigned char, it aliases nothing else.
};

struct alignas(128) L2Set {
    static constexpr unsigned masked_lines = 2;

    TagSet lines;
    UseOrder order;
    std::array<L2Way, ways_per_set> ways;
    std::array<SiteId, ways_per_set> writers;       ///< Counted from L2::first_writer.
    std::uint32_t latest_fill;                      ///< Its last cycle, then its kind and its way.
    std::uint16_t first_out;                        ///< The ways that a hint has given up.
    std::array<char8_t, masked_lines> masked_ways;  ///< Plus one; the latest first.

    unsigned dirty_ways() const {
        std::array<std::uint64_t, 2> words{};
        std::memcpy(words.data(), ways.data(), sizeof words);
        constexpr std::uint64_t low = 0x0F0F0F0F0F0F0F0FULL;
        const auto count = [](std::uint64_t word) {
            return std::popcount(((word >> sectors_per_line & low) + low) & ~low);
        };
        return count(words[0]) + count(words[1]);
    }
};
static_assert(sizeof(L2Set) == 128, "two of the processor's own cache lines");

/// What the second-level cache holds, which lasts from one launch to the next. L2Contents has the
/// rules.
class L2 {
public:
    using Masks = std::array<ByteMasks, L2Set::masked_lines>;

    explicit L2(const Card& card, std::span<const SharedLines> shared = {})
        : sets_per_slice(
              sets_in(card.l2.size / (Count{SliceMap(card).slices()} * card.l2.partitions))),
          sets(std::size_t{sets_per_slice} * SliceMap(card).slices() * card.l2.partitions),
          masks(sets.size()),
          foldings(SliceMap(card).slices(), Folding(shared, SliceMap(card))) {}

    Count capacity_in_lines() const { return sets.size() * ways_per_set; }

    const std::uint32_t sets_per_slice;
    ZeroedArray<L2Set> sets;  ///< By slice, set and partition.
    ZeroedArray<Masks> masks;
    std::vector<Folding> foldings;  ///< By slice.
    Count dirty_sectors = 0;

    // Each launch counts on from the one before, so that it can tell that one's marks from its own.
    SiteId first_writer = 0;
    std::uint32_t first_cycle = 0;
};

}  // namespace warpcost::sim
