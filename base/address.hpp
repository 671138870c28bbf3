#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "base/units.hpp"

namespace warpcost {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned sector_bytes = 32;
inline constexpr unsigned line_bytes = 128;
inline constexpr unsigned sectors_per_line = line_bytes / sector_bytes;

template <class T>
using PerLane = std::array<T, warp_size>;

/// The position of a byte in one address space.
struct ByteAddress {
    std::uint64_t value = 0;

    constexpr auto operator<=>(const ByteAddress&) const = default;
    friend constexpr ByteAddress operator+(ByteAddress a, Bytes b) { return {a.value + b.value}; }
    friend constexpr Bytes operator-(ByteAddress a, ByteAddress b) {
        return Bytes(a.value - b.value);
    }
};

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

/// A set of a warp's lanes. Iterating gives their numbers in rising order.
struct LaneMask {
    std::uint32_t bits = 0;

    static constexpr LaneMask all() { return {~0U}; }
    static constexpr LaneMask only(unsigned lane) { return {1U << lane}; }
    static constexpr LaneMask lowest(unsigned lanes) {
        return {lanes >= warp_size ? ~0U : (1U << lanes) - 1};
    }

    constexpr bool operator==(const LaneMask&) const = default;
    constexpr bool any() const { return bits != 0; }
    constexpr bool none() const { return bits == 0; }
    constexpr bool has(unsigned lane) const { return ((bits >> lane) & 1U) != 0; }
    constexpr unsigned count() const { return std::popcount(bits); }
    constexpr unsigned first() const { return std::countr_zero(bits); }
    constexpr unsigned last() const { return warp_size - 1 - std::countl_zero(bits); }

    constexpr LaneMask operator~() const { return {~bits}; }
    constexpr LaneMask operator&(LaneMask other) const { return {bits & other.bits}; }
    constexpr LaneMask operator|(LaneMask other) const { return {bits | other.bits}; }
    constexpr LaneMask& operator&=(LaneMask other) { return *this = *this & other; }
    constexpr LaneMask& operator|=(LaneMask other) { return *this = *this | other; }

    constexpr LaneMask begin() const { return *this; }
    static constexpr LaneMask end() { return {}; }
    constexpr unsigned operator*() const { return first(); }
    constexpr LaneMask& operator++() { return *this &= LaneMask{bits - 1}; }
};

/// Each lane's own bit, so that a loop over a mask can be vectorised.
inline constexpr PerLane<std::uint32_t> lane_bits = [] {
    PerLane<std::uint32_t> bits{};
    for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

}  // namespace warpcost
