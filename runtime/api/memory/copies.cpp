// Copies and sets of linear and pitched memory, and of symbols.

#include <cuda_runtime_api.h>

#include "runtime/api/call.hpp"
#include "runtime/api/memory/arrays.hpp"
#include "runtime/api/memory/memory.hpp"
#include "runtime/device/streams/streams.hpp"

namespace warpcost::runtime {
namespace {

const void* within_symbol(const void* symbol, std::size_t offset, std::size_t bytes) {
    const Allocation& variable = symbol_allocation(symbol);
    require(variable.covers(variable.address + Bytes(offset), Bytes(bytes)));
    return pointer_to(variable.address + Bytes(offset));
}

Region region_of(cudaArray_t array, const cudaPitchedPtr& pitched, cudaPos at, Extent extent) {
    require((array == nullptr) != (pitched.ptr == nullptr));
    if (array != nullptr) {
        const cudaArray& known = array_of(array);
        return known.region({at.x * known.element_bytes(), at.y, at.z}, extent);
    }
    const std::size_t slice_pitch = pitched.pitch * pitched.ysize;
    const std::size_t offset = at.z * slice_pitch + at.y * pitched.pitch + at.x;
    return {static_cast<std::byte*>(pitched.ptr) + offset, pitched.pitch, slice_pitch};
}

cudaMemcpyKind between(int to_device, int from_device) {
    require_device(to_device);
    require_device(from_device);
    return cudaMemcpyDeviceToDevice;
}

Copy peer_copy_of(const cudaMemcpy3DPeerParms& peers) {
    return copy_of({peers.srcArray, peers.srcPos, peers.srcPtr, peers.dstArray, peers.dstPos,
                    peers.dstPtr, peers.extent, between(peers.dstDevice, peers.srcDevice)});
}

Extent extent_of(cudaExtent extent) { return {extent.width, extent.height, extent.depth}; }

Copy pitched_copy(Region to, Region from, Extent extent, cudaMemcpyKind kind) {
    for (const std::size_t pitch : {to.pitch, from.pitch})
        require(extent.height != 1 || pitch == 0 || pitch >= extent.width);
    return copy_of(to, from, extent, kind);
}

Set bytes_set_to(int value, const cudaPitchedPtr& to, Extent extent) {
    require(extent.height * extent.depth <= 1 || to.pitch >= extent.width);
    return {{to.ptr, to.pitch, to.pitch * to.ysize}, extent, static_cast<unsigned>(value)};
}

}  // namespace

Copy copy_of(Region to, Region from, Extent extent, cudaMemcpyKind kind) {
    require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    if (extent.bytes() == 0) return {};
    const bool both = kind == cudaMemcpyDeviceToDevice;
    require(allocation_under(to, extent) != nullptr || !(both || kind == cudaMemcpyHostToDevice));
    require(allocation_under(from, extent) != nullptr || !(both || kind == cudaMemcpyDeviceToHost));
    return {to, from, extent};
}

Copy copy_of(const void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    return copy_of(Region{to}, Region{from}, {bytes, 1, 1}, kind);
}

Copy copy_of(const cudaMemcpy3DParms& parameters) {
    Extent extent = extent_of(parameters.extent);
    if (auto* array = parameters.srcArray != nullptr ? parameters.srcArray : parameters.dstArray) {
        extent.width *= array_of(array).element_bytes();
    }
    return copy_of(region_of(parameters.dstArray, parameters.dstPtr, parameters.dstPos, extent),
                   region_of(parameters.srcArray, parameters.srcPtr, parameters.srcPos, extent),
                   extent, parameters.kind);
}

Copy copy_to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                    cudaMemcpyKind kind) {
    require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
            cudaErrorInvalidMemcpyDirection);
    return copy_of(within_symbol(symbol, offset, bytes), from, bytes, kind);
}

Copy copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                      cudaMemcpyKind kind) {
    require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
            cudaErrorInvalidMemcpyDirection);
    return copy_of(to, within_symbol(symbol, offset, bytes), bytes, kind);
}

Set set_of(const cudaMemsetParams& parameters) {
    const unsigned size = parameters.elementSize;
    require(size == 1 || size == 2 || size == 4);
    return {{parameters.dst, parameters.pitch},
            {parameters.width * size, parameters.height, 1},
            parameters.value,
            size};
}

extern "C" {

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
    return call([&] { submit_and_wait(copy_of(dst, src, count, kind)); });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return call([&] { submit(stream, copy_of(dst, src, count, kind)); });
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    return call([&] {
        submit_and_wait(pitched_copy({dst, dpitch}, {src, spitch}, {width, height, 1}, kind));
    });
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return call([&] {
        submit(stream, pitched_copy({dst, dpitch}, {src, spitch}, {width, height, 1}, kind));
    });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) {
    return call([&] { submit_and_wait(copy_of(given(p))); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
    return call([&] { submit(stream, copy_of(given(p))); });
}

cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
    return call([&] { submit_and_wait(copy_of(dst, src, count, between(dstDevice, srcDevice))); });
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice,
                                size_t count, cudaStream_t stream) {
    return call([&] { submit(stream, copy_of(dst, src, count, between(dstDevice, srcDevice))); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* p) {
    return call([&] { submit_and_wait(peer_copy_of(given(p))); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* p, cudaStream_t stream) {
    return call([&] { submit(stream, peer_copy_of(given(p))); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
    return call([&] { submit_and_wait(copy_to_symbol(symbol, src, count, offset, kind)); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&] { submit(stream, copy_to_symbol(symbol, src, count, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
    return call([&] { submit_and_wait(copy_from_symbol(dst, symbol, count, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&] { submit(stream, copy_from_symbol(dst, symbol, count, offset, kind)); });
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
    return call([&] { submit_and_wait(bytes_set_to(value, {devPtr}, {count, 1, 1})); });
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
    return call([&] { submit(stream, bytes_set_to(value, {devPtr}, {count, 1, 1})); });
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
    return call([&] { submit_and_wait(bytes_set_to(value, {devPtr, pitch}, {width, height, 1})); });
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return call([&] { submit(stream, bytes_set_to(value, {devPtr, pitch}, {width, height, 1})); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
    return call([&] { submit_and_wait(bytes_set_to(value, pitchedDevPtr, extent_of(extent))); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return call([&] { submit(stream, bytes_set_to(value, pitchedDevPtr, extent_of(extent))); });
}

WARPCOST_ALSO_PTDS(cudaMemcpy);
WARPCOST_ALSO_PTSZ(cudaMemcpyAsync);
WARPCOST_ALSO_PTDS(cudaMemcpy2D);
WARPCOST_ALSO_PTSZ(cudaMemcpy2DAsync);
WARPCOST_ALSO_PTDS(cudaMemcpy3D);
WARPCOST_ALSO_PTSZ(cudaMemcpy3DAsync);
WARPCOST_ALSO_PTDS(cudaMemcpy3DPeer);
WARPCOST_ALSO_PTSZ(cudaMemcpy3DPeerAsync);
WARPCOST_ALSO_PTDS(cudaMemcpyToSymbol);
WARPCOST_ALSO_PTSZ(cudaMemcpyToSymbolAsync);
WARPCOST_ALSO_PTDS(cudaMemcpyFromSymbol);
WARPCOST_ALSO_PTSZ(cudaMemcpyFromSymbolAsync);
WARPCOST_ALSO_PTDS(cudaMemset);
WARPCOST_ALSO_PTSZ(cudaMemsetAsync);
WARPCOST_ALSO_PTDS(cudaMemset2D);
WARPCOST_ALSO_PTSZ(cudaMemset2DAsync);
WARPCOST_ALSO_PTDS(cudaMemset3D);
WARPCOST_ALSO_PTSZ(cudaMemset3DAsync);

}  // extern "C"

}  // namespace warpcost::runtime
