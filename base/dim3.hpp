#pragma once

#include <cstdint>

#include "base/units.hpp"

namespace warpcost {

/// The extent of a grid or a block, or a position in one.
struct Dim3 {
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;

    constexpr bool operator==(const Dim3&) const = default;
    constexpr Count volume() const { return Count{x} * y * z; }

    /// The position of element `index` of this extent, x fastest.
    constexpr Dim3 position(Count index) const {
        if (index < x) return {static_cast<std::uint32_t>(index), 0, 0};
        return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
                static_cast<std::uint32_t>(index / x / y)};
    }
    constexpr Count index_of(Dim3 at) const { return (Count{at.z} * y + at.y) * x + at.x; }
};

}  // namespace warpcost
