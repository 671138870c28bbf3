#pragma once

#include <array>
#include <cstdint>

#include "warpcost/access.hpp"

namespace warpcost {

/// The number of an aligned 128-byte line.
struct LineIndex {
    std::uint64_t value = 0;

    constexpr auto operator<=>(const LineIndex&) const = default;
    constexpr ByteAddress start() const { return {value * line_bytes}; }
};

constexpr LineIndex line_of(ByteAddress address) { return {address.value / line_bytes}; }

/// Some of the four sectors of a line: bit k is the sector at byte 32 k.
using SectorMask = std::uint8_t;
inline constexpr SectorMask whole_line = 0xF;

inline constexpr std::array<std::uint8_t, whole_line + 1> sector_counts{0, 1, 1, 2, 1, 2, 2, 3,
                                                                        1, 2, 2, 3, 2, 3, 3, 4};

constexpr unsigned sector_count(SectorMask sectors) { return sector_counts[sectors]; }

/// Each lane's own bit, so that a loop over a mask can be vectorised.
inline constexpr PerLane<std::uint32_t> lane_bits = [] {
    PerLane<std::uint32_t> bits{};
    for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

}  // namespace warpcost
