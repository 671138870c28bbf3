#pragma once

#include <driver_types.h>

#include "runtime/device/streams/work.hpp"

/// A CUDA array. Its elements lie row after row, with no padding.
struct cudaArray {
    cudaChannelFormatDesc format{};
    cudaExtent extent{};  ///< In elements; zero along an axis that it does not have.
    unsigned flags = 0;
    const std::byte* start = nullptr;

    std::size_t element_bytes() const;
    std::size_t pitch() const;
    std::size_t rows() const;
    std::size_t slices() const;

    /// A box within it, with x and width in bytes.
    warpcost::runtime::Region region(cudaPos at, warpcost::runtime::Extent size) const;
};

namespace warpcost::runtime {

/// Of one element. The call is refused if CUDA has no such format.
std::size_t bytes_of(const cudaChannelFormatDesc& format);

const cudaArray& array_of(cudaArray_const_t handle);

}  // namespace warpcost::runtime
