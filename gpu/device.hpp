#pragma once

#include <string>

#include "arch/card.hpp"

namespace warpcost::gpu {

/// What the driver says of a GPU.
struct Device {
    std::string name;
    std::string driver;  ///< Its version.
    ComputeCapability cc;
    unsigned sms = 0;
    Hertz clock;  ///< The highest.
    Hertz memory_clock;
    unsigned bus_bits = 0;
    Bytes l2;
    Bytes memory;

    /// Data moves on both edges of the clock that the driver reports.
    BytesPerSecond peak_bandwidth() const {
        return BytesPerSecond(2 * memory_clock.value * bus_bits / 8);
    }
};

}  // namespace warpcost::gpu
