#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>

#include "runtime/api/call.hpp"
#include "runtime/device/host_clock.hpp"
#include "runtime/device/streams/streams.hpp"

namespace warpcost::runtime {
namespace {

constexpr int greatest_stream_priority = -5;

cudaStream_t stream_with(unsigned flags, int priority) {
    require((flags & ~cudaStreamNonBlocking) == 0);
    return new_stream(flags == cudaStreamDefault,
                      std::clamp(priority, greatest_stream_priority, 0));
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
    return call([&] { give(pStream, stream_with(cudaStreamDefault, 0)); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
    return call([&] { give(pStream, stream_with(flags, 0)); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* pStream, unsigned flags, int priority) {
    return call([&] { give(pStream, stream_with(flags, priority)); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return call([&] { objects().remove(stream); });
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
    return call([&] { give(flags, stream_of(hStream).is_blocking ? 0 : cudaStreamNonBlocking); });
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
        stream_of(hStream).attributes[attr] =
            std::bit_cast<LaunchAttributes::mapped_type>(given(value));
        if (attr == cudaLaunchAttributeAccessPolicyWindow) note_unmodelled("an L2 access policy");
    });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t hStream, cudaLaunchAttributeID attr,
                                   cudaLaunchAttributeValue* value_out) {
    return call([&] {
        give(value_out,
             std::bit_cast<cudaLaunchAttributeValue>(stream_of(hStream).attributes[attr]));
    });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
    return call([&] { stream_of(dst).attributes = stream_of(src).attributes; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call([&] {
        refuse_unless_relaxed();
        wait_for_stream(stream);
    });
}

/// The work is always done by now, so the host has as good as waited for it.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return call([&] {
        refuse_unless_relaxed();
        wait_for_stream(stream);
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData) {
    return call([&] {
        require(fn != nullptr);
        submit(stream, HostCall{fn, userData});
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* userData, unsigned flags) {
    return call([&] {
        require(callback != nullptr && flags == 0);
        refuse_while_capturing(stream_of(stream));
        const ClockScope clocks(ClockScope::State::running);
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
