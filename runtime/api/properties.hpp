#pragma once

#include <cstddef>

namespace warpcost::runtime {

inline constexpr std::size_t texture_alignment = 512;
inline constexpr std::size_t texture_pitch_alignment = 32;

/// Fills a cudaDeviceProp as that major version of CUDA lays it out.
void describe_device(void* properties, int ordinal, int cuda_major);

}  // namespace warpcost::runtime
