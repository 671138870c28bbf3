#pragma once

#include <cstdint>

namespace warpcost {

enum class ElementType { u8, i8, u16, i16, f16, bf16, u32, i32, f32, u64, i64, f64 };

/// Contents that are computed from each element's index, and so take no memory.
struct Fill {
    enum class Kind { unspecified, zero, iota, random };

    Kind kind = Kind::unspecified;
    double step = 1;
    std::uint64_t seed = 0;
    std::uint64_t below = 100;
};

}  // namespace warpcost
