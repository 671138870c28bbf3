#include "runtime/api/memory/arrays.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "runtime/api/call.hpp"
#include "runtime/api/memory/memory.hpp"
#include "runtime/device/streams/streams.hpp"

std::size_t cudaArray::element_bytes() const { return warpcost::runtime::bytes_of(format); }
std::size_t cudaArray::pitch() const { return extent.width * element_bytes(); }
std::size_t cudaArray::rows() const { return std::max<std::size_t>(extent.height, 1); }
std::size_t cudaArray::slices() const { return std::max<std::size_t>(extent.depth, 1); }

warpcost::runtime::Region cudaArray::region(cudaPos at, warpcost::runtime::Extent size) const {
    warpcost::runtime::require(at.x + size.width <= pitch() && at.y + size.height <= rows() &&
                               at.z + size.depth <= slices());
    return {start + (at.z * rows() + at.y) * pitch() + at.x, pitch(), pitch() * rows()};
}

namespace warpcost::runtime {
namespace {

cudaArray_t new_array(const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
    if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0) lack("a sparse CUDA array");
    require(extent.width != 0);
    cudaArray array{format, extent, flags};
    const std::size_t bytes = volume_of(array.pitch(), array.rows(), array.slices());
    array.start = pointer_to(allocate(bytes, MemoryKind::array).address);
    return objects().add(array);
}

Region rectangle(cudaArray_const_t array, std::size_t x, std::size_t y, std::size_t width,
                 std::size_t height) {
    return array_of(array).region({x, y, 0}, {width, height, 1});
}

const void* byte_in(cudaArray_const_t array, std::size_t x, std::size_t y) {
    return rectangle(array, x, y, 0, 0).start;
}

}  // namespace

std::size_t bytes_of(const cudaChannelFormatDesc& format) {
    if (format.f > cudaChannelFormatKindNone)
        lack("a planar, normalised or compressed channel format");
    const auto is_like_x = [&](int bits) { return bits == 0 || bits == format.x; };
    require((format.x == 8 || format.x == 16 || format.x == 32) && is_like_x(format.y) &&
                is_like_x(format.z) && format.w == format.z && is_like_x(format.w),
            cudaErrorInvalidChannelDescriptor);
    return (format.x + format.y + format.z + format.w) / 8;
}

const cudaArray& array_of(cudaArray_const_t handle) { return *objects().at(handle); }

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
    return {x, y, z, w, f};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width,
                            size_t height, unsigned flags) {
    return call([&] { give(array, new_array(given(desc), {width, height, 0}, flags)); });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                              cudaExtent extent, unsigned flags) {
    return call([&] { give(array, new_array(given(desc), extent, flags)); });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return call([&] {
        if (array == nullptr) return;
        free_memory(array_of(array).start, {MemoryKind::array});
        objects().remove(array);
    });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array) {
    return call([&] { give(desc, array_of(array).format); });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
    return call([&] {
        give_if_asked(desc, array_of(array).format);
        give_if_asked(extent, array_of(array).extent);
        give_if_asked(flags, array_of(array).flags);
    });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
    return call([&] {
        submit_and_wait(copy_of(rectangle(dst, wOffset, hOffset, width, height), {src, spitch},
                                {width, height, 1}, kind));
    });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset,
                                     const void* src, size_t spitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&] {
        submit(stream, copy_of(rectangle(dst, wOffset, hOffset, width, height), {src, spitch},
                               {width, height, 1}, kind));
    });
}

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
    return call([&] {
        submit_and_wait(copy_of({dst, dpitch}, rectangle(src, wOffset, hOffset, width, height),
                                {width, height, 1}, kind));
    });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dpitch, cudaArray_const_t src,
                                       size_t wOffset, size_t hOffset, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&] {
        submit(stream, copy_of({dst, dpitch}, rectangle(src, wOffset, hOffset, width, height),
                               {width, height, 1}, kind));
    });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                     cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
    return call([&] {
        submit_and_wait(copy_of(rectangle(dst, wOffsetDst, hOffsetDst, width, height),
                                rectangle(src, wOffsetSrc, hOffsetSrc, width, height),
                                {width, height, 1}, kind));
    });
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                              size_t count, cudaMemcpyKind kind) {
    return call(
        [&] { submit_and_wait(copy_of(byte_in(dst, wOffset, hOffset), src, count, kind)); });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                   size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&] { submit(stream, copy_of(byte_in(dst, wOffset, hOffset), src, count, kind)); });
}

cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, cudaMemcpyKind kind) {
    return call(
        [&] { submit_and_wait(copy_of(dst, byte_in(src, wOffset, hOffset), count, kind)); });
}

cudaError_t cudaMemcpyFromArrayAsync(void* dst, cudaArray_const_t src, size_t wOffset,
                                     size_t hOffset, size_t count, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
    return call([&] { submit(stream, copy_of(dst, byte_in(src, wOffset, hOffset), count, kind)); });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                   cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                   size_t count, cudaMemcpyKind kind) {
    return call([&] {
        submit_and_wait(copy_of(byte_in(dst, wOffsetDst, hOffsetDst),
                                byte_in(src, wOffsetSrc, hOffsetSrc), count, kind));
    });
}

WARPCOST_ALSO_PTDS(cudaMemcpy2DToArray);
WARPCOST_ALSO_PTSZ(cudaMemcpy2DToArrayAsync);
WARPCOST_ALSO_PTDS(cudaMemcpy2DFromArray);
WARPCOST_ALSO_PTSZ(cudaMemcpy2DFromArrayAsync);
WARPCOST_ALSO_PTDS(cudaMemcpy2DArrayToArray);
WARPCOST_ALSO_PTDS(cudaMemcpyToArray);
WARPCOST_ALSO_PTSZ(cudaMemcpyToArrayAsync);
WARPCOST_ALSO_PTDS(cudaMemcpyFromArray);
WARPCOST_ALSO_PTSZ(cudaMemcpyFromArrayAsync);
WARPCOST_ALSO_PTDS(cudaMemcpyArrayToArray);

}  // extern "C"

}  // namespace warpcost::runtime
