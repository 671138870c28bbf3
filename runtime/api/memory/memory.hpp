#pragma once

#include <driver_types.h>

#include <initializer_list>

#include "runtime/api/properties.hpp"
#include "runtime/device/memory.hpp"

namespace warpcost::runtime {

constexpr std::size_t pitch_for(std::size_t row_bytes) {
    return (row_bytes + texture_alignment - 1) / texture_alignment * texture_alignment;
}

// Each of these refuses the call if its arguments are wrong.

std::size_t volume_of(std::size_t pitch, std::size_t rows, std::size_t slices);

/// Frees the allocation that starts at `pointer`, if it is of one of these kinds.
void free_memory(const void* pointer, std::initializer_list<MemoryKind> kinds);

/// The __device__ or __constant__ variable that the host knows as `symbol`.
Allocation& symbol_allocation(const void* symbol);

/// The number by which CUDA 12 calls a place: a device's, or cudaCpuDeviceId.
int device_number_of(cudaMemLocation location);
void prefetch(const void* start, std::size_t bytes, int destination, cudaStream_t stream);
void advise(const void* start, std::size_t bytes, cudaMemoryAdvise advice, int device_number);

}  // namespace warpcost::runtime
