// Copies and sets of linear and pitched memory, and of symbols.

#include <cuda_runtime_api.h>

#include "runtime/api/call.hpp"
#include "runtime/api/streams.hpp"

namespace warpcost::runtime {
namespace {

cudaMemcpyKind between(int to_device, int from_device) {
    require_device(to_device);
    require_device(from_device);
    return cudaMemcpyDeviceToDevice;
}

Copy peer_copy_of(const cudaMemcpy3DPeerParms& peers) {
    return copy_of({peers.srcArray, peers.srcPos, peers.srcPtr, peers.dstArray, peers.dstPos,
                    peers.dstPtr, peers.extent, between(peers.dstDevice, peers.srcDevice)});
}

Set bytes_set_to(int value, const cudaPitchedPtr& to, cudaExtent extent) {
    return {{to.ptr, to.pitch, to.pitch * to.ysize}, extent, static_cast<unsigned>(value)};
}

}  // namespace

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
        submit_and_wait(copy_of({dst, dpitch}, {src, spitch}, {width, height, 1}, kind));
    });
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return call([&] {
        submit(stream, copy_of({dst, dpitch}, {src, spitch}, {width, height, 1}, kind));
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
    return call([&] { submit_and_wait(bytes_set_to(value, pitchedDevPtr, extent)); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return call([&] { submit(stream, bytes_set_to(value, pitchedDevPtr, extent)); });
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
