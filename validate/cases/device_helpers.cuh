// Indexing, reductions and random numbers that the application kernels share.
#pragma once

#include <cstdint>

constexpr unsigned all_lanes = 0xffffffffu;

__device__ inline int global_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int global_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ inline int global_z() { return blockIdx.z * blockDim.z + threadIdx.z; }
__device__ inline int grid_threads() { return gridDim.x * blockDim.x; }
__device__ inline int clamp_index(int i, int size) { return min(max(i, 0), size - 1); }

template <typename T>
__device__ inline T warp_sum(T value) {
    for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(all_lanes, value, step);
    return value;
}

__device__ inline float warp_max(float value) {
    for (int step = 16; step > 0; step /= 2)
        value = fmaxf(value, __shfl_xor_sync(all_lanes, value, step));
    return value;
}

template <typename T>
__device__ inline T warp_inclusive_scan(T value) {
    for (int step = 1; step < 32; step *= 2) {
        const T below = __shfl_up_sync(all_lanes, value, step);
        if (threadIdx.x % 32 >= step) value += below;
    }
    return value;
}

// The block functions take a one-dimensional block of whole warps, and answer in every thread.
template <typename T>
__device__ inline T block_sum(T value) {
    __shared__ T sums[32];
    const int lane = threadIdx.x % 32;
    value = warp_sum(value);
    __syncthreads();
    if (lane == 0) sums[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? sums[lane] : T(0));
}

__device__ inline float block_max(float value) {
    __shared__ float maxima[32];
    const int lane = threadIdx.x % 32;
    value = warp_max(value);
    __syncthreads();
    if (lane == 0) maxima[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_max(lane < blockDim.x / 32 ? maxima[lane] : -INFINITY);
}

// MurmurHash3's finaliser.
__device__ inline unsigned mix_bits(unsigned h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

// Steps a linear congruential generator; the result is in (0, 1].
__device__ inline float next_uniform(unsigned& state) {
    state = state * 1664525u + 1013904223u;
    return ((state >> 8) + 1) * (1.0f / 16777216.0f);
}
