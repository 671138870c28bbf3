#include "runtime/api/streams.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "runtime/api/graphs/capture.hpp"
#include "runtime/api/handles.hpp"

namespace warpcost::runtime {
namespace {

constexpr int greatest_stream_priority = -5;
bool default_stream_is_per_thread = false;

cudaStream_t new_stream(unsigned flags, int priority) {
    static unsigned long long streams_made = 0;
    require((flags & ~cudaStreamNonBlocking) == 0);
    return Handles<CUstream_st>::add({.flags = flags,
                                      .priority = std::clamp(priority, greatest_stream_priority, 0),
                                      .id = ++streams_made});
}

void wait_for_stream(cudaStream_t handle) {
    CUstream_st& stream = stream_of(handle);
    refuse_while_capturing(stream);
    wait_until(stream.ready);
}

}  // namespace

CUstream_st& stream_of(cudaStream_t handle) {
    if (handle == nullptr) {
        handle = default_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
    }
    if (handle == cudaStreamLegacy) {
        static auto* const legacy = new_stream(cudaStreamDefault, 0);
        return *legacy;
    }
    if (handle == cudaStreamPerThread) {
        thread_local auto* const own = new_stream(cudaStreamDefault, 0);
        return *own;
    }
    return *Handles<CUstream_st>::at(handle);
}

bool is_legacy(const CUstream_st& stream) { return &stream == &stream_of(cudaStreamLegacy); }

void use_per_thread_streams() { default_stream_is_per_thread = true; }

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
    return call([&] { give(pStream, new_stream(cudaStreamDefault, 0)); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
    return call([&] { give(pStream, new_stream(flags, 0)); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
    return call([&] { give(pStream, new_stream(flags, priority)); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call([&] { Handles<CUstream_st>::remove(stream); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority) {
    return call([&] {
        give_if_asked(leastPriority, 0);
        give_if_asked(greatestPriority, greatest_stream_priority);
    });
}

cudaError_t cudaStreamGetPriority(cudaStream_t hStream, int* priority) {
    return call([&] { give(priority, stream_of(hStream).priority); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t hStream, unsigned* flags) {
    return call([&] { give(flags, stream_of(hStream).flags); });
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long* streamId) {
    return call([&] { give(streamId, stream_of(hStream).id); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t hStream, int* device) {
    return call([&] {
        stream_of(hStream);
        give(device, 0);
    });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t hStream, cudaLaunchAttributeID attr,
                                   const cudaLaunchAttributeValue* value) {
    return call([&] {
        stream_of(hStream).attributes[attr] = given(value);
        if (attr == cudaLaunchAttributeAccessPolicyWindow) note_unmodelled("an L2 access policy");
    });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t hStream, cudaLaunchAttributeID attr,
                                   cudaLaunchAttributeValue* value_out) {
    return call([&] { give(value_out, stream_of(hStream).attributes[attr]); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
    return call([&] { stream_of(dst).attributes = stream_of(src).attributes; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call([&] { wait_for_stream(stream); });
}

/// The work is always done by now, so the host has as good as waited for it.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return call([&] { wait_for_stream(stream); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
    return call([&] {
        require(fn != nullptr);
        submit(stream, cudaHostNodeParams{fn, userData});
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
    return call([&] {
        require(callback != nullptr && flags == 0);
        refuse_while_capturing(stream_of(stream));
        callback(stream, cudaSuccess, userData);
    });
}

WARPCOST_ALSO_PTSZ(cudaStreamGetPriority);
WARPCOST_ALSO_PTSZ(cudaStreamGetFlags);
WARPCOST_ALSO_PTSZ(cudaStreamGetId);
WARPCOST_ALSO_PTSZ(cudaStreamGetDevice);
WARPCOST_ALSO_PTSZ(cudaStreamSetAttribute);
WARPCOST_ALSO_PTSZ(cudaStreamGetAttribute);
WARPCOST_ALSO_PTSZ(cudaStreamCopyAttributes);
WARPCOST_ALSO_PTSZ(cudaStreamSynchronize);
WARPCOST_ALSO_PTSZ(cudaStreamQuery);
WARPCOST_ALSO_PTSZ(cudaLaunchHostFunc);
WARPCOST_ALSO_PTSZ(cudaStreamAddCallback);

}  // extern "C"

}  // namespace warpcost::runtime
