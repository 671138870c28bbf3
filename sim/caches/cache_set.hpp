#pragma once

#include <array>
#include <bit>
#include <cstdint>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "base/address.hpp"

namespace warpcost {

constexpr std::uint64_t scramble(std::uint64_t value) {
    value *= 0x9E3779B97F4A7C15ULL;
    return (value ^ (value >> 32)) * 0xD6E8FEB86659FD93ULL;
}

/// Stands in for the GPU's undocumented address hash. Each aligned *span* of as many lines as there
/// are sets is laid over them at a rotation that steps by the golden ratio: dense data and strides
/// both fill the sets evenly, as they do on an H100, and the two lines of 256 B stay neighbours.
class SetMap {
public:
    struct Place {
        std::uint32_t set = 0;
        std::uint64_t span = 0;  ///< A hash that no other span has.
    };

    explicit SetMap(std::uint32_t sets) : sets_(sets), inverse_(sets > 1 ? ~0ULL / sets + 1 : 0) {}

    Place place(LineIndex line) const {
        const auto low = static_cast<std::uint32_t>(line.value);
        const auto span =
            sets_ > 1 ? static_cast<std::uint32_t>((static_cast<__uint128_t>(inverse_) * low) >> 64)
                      : low;
        const std::uint64_t hash = ((line.value - low) | span) * 0x9E3779B97F4A7C15ULL;
        const auto rotation = static_cast<std::uint32_t>(((hash >> 32) * sets_) >> 32);
        const std::uint32_t set = (low - span * sets_ + (rotation & ~1U)) ^ (rotation & 1U);
        return {set >= sets_ ? set - sets_ : set, hash};
    }

private:
    std::uint32_t sets_;
    std::uint64_t inverse_;
};

inline constexpr unsigned ways_per_set = 16;

/// The tags of one set, of 16 or 32 bits. All zeros is an empty set.
template <class Tag>
struct TagSet {
    /// The way that holds `tag`, or `ways_per_set`.
    unsigned find(Tag tag) const {
#if defined(__SSE2__)
        const auto part = [&](std::size_t first) {
            return _mm_loadu_si128(reinterpret_cast<const __m128i*>(&tags[first]));
        };
        const auto equal_of_eight = [&](std::size_t first) {
            if constexpr (sizeof(Tag) == 2) {
                return _mm_cmpeq_epi16(part(first), _mm_set1_epi16(static_cast<short>(tag)));
            } else {
                const __m128i wanted = _mm_set1_epi32(static_cast<int>(tag));
                return _mm_packs_epi32(_mm_cmpeq_epi32(part(first), wanted),
                                       _mm_cmpeq_epi32(part(first + 4), wanted));
            }
        };
        const unsigned found =
            _mm_movemask_epi8(_mm_packs_epi16(equal_of_eight(0), equal_of_eight(8)));
#else
        unsigned found = 0;
        for (unsigned way = 0; way < ways_per_set; ++way)
            found |= unsigned{tags[way] == tag} << way;
#endif
        return std::countr_zero(found | 1U << ways_per_set);
    }

    std::array<Tag, ways_per_set> tags;
};

/// The order in which the ways of a set were last used. All zeros is a valid order.
class UseOrder {
public:
    void touch(unsigned way) {
        const std::uint64_t order = stored_order_ ^ first_order;
        const std::uint64_t differences = order ^ (way * every_nibble);
        const unsigned position =
            std::countr_zero((differences - every_nibble) & ~differences & (every_nibble << 3)) - 3;
        const std::uint64_t newer = (std::uint64_t{1} << position) - 1;
        stored_order_ = ((order & ~(newer << 4 | 0xF)) | (order & newer) << 4 | way) ^ first_order;
    }

    /// The way that was used `age` places before the latest.
    unsigned by_age(unsigned age) const {
        return ((stored_order_ ^ first_order) >> (4 * age)) & 0xF;
    }
    unsigned oldest() const { return by_age(ways_per_set - 1); }
    void touch_oldest() { stored_order_ = std::rotl(stored_order_ ^ first_order, 4) ^ first_order; }

private:
    static constexpr std::uint64_t every_nibble = 0x1111111111111111ULL;
    static constexpr std::uint64_t first_order = 0xFEDCBA9876543210ULL;

    std::uint64_t stored_order_;  ///< A way in each nibble, the latest lowest; xor `first_order`.
};

/// The sets that `size` makes: even, so that pairs of lines stay together, and at least one.
constexpr std::uint32_t sets_in(Bytes size) {
    const auto sets = static_cast<std::uint32_t>(size.value / line_bytes / ways_per_set);
    return sets < 2 ? 1 : sets & ~1U;
}

}  // namespace warpcost
