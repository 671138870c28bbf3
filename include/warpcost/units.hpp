#pragma once

#include <compare>
#include <cstdint>

namespace warpcost {

/// A number with a unit. Different units do not mix without an explicit conversion.
template <class Unit, class Number>
struct Quantity {
    Number value{};

    constexpr Quantity() = default;
    constexpr explicit Quantity(Number number) : value(number) {}

    constexpr auto operator<=>(const Quantity&) const = default;
    constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
    constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }
    friend constexpr Quantity operator+(Quantity a, Quantity b) {
        return Quantity(a.value + b.value);
    }
    friend constexpr Quantity operator-(Quantity a, Quantity b) {
        return Quantity(a.value - b.value);
    }
    friend constexpr Quantity operator*(Quantity a, Number times) {
        return Quantity(a.value * times);
    }
    friend constexpr Quantity operator*(Number times, Quantity a) { return a * times; }
    friend constexpr Quantity operator/(Quantity a, Number parts) {
        return Quantity(a.value / parts);
    }
    friend constexpr double operator/(Quantity a, Quantity b) {
        return static_cast<double>(a.value) / static_cast<double>(b.value);
    }
};

using Count = std::uint64_t;
using Bytes = Quantity<struct BytesUnit, std::uint64_t>;
using Cycles = Quantity<struct CyclesUnit, double>;
using Seconds = Quantity<struct SecondsUnit, double>;
using Hertz = Quantity<struct HertzUnit, double>;
using BytesPerSecond = Quantity<struct BytesPerSecondUnit, double>;

constexpr Seconds operator/(Cycles cycles, Hertz clock) {
    return Seconds(cycles.value / clock.value);
}
constexpr Cycles operator*(Seconds time, Hertz clock) { return Cycles(time.value * clock.value); }
constexpr Seconds operator/(Bytes bytes, BytesPerSecond rate) {
    return Seconds(static_cast<double>(bytes.value) / rate.value);
}
constexpr BytesPerSecond operator/(Bytes bytes, Seconds time) {
    return BytesPerSecond(static_cast<double>(bytes.value) / time.value);
}

constexpr double in_microseconds(Seconds time) { return time.value * 1e6; }
constexpr double in_gigabytes_per_second(BytesPerSecond rate) { return rate.value * 1e-9; }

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

struct ComputeCapability {
    int major = 0;
    int minor = 0;

    constexpr auto operator<=>(const ComputeCapability&) const = default;
};

}  // namespace warpcost
