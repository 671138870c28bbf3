// Events carry predicted time.

#include <cuda_runtime_api.h>

#include "runtime/api/graphs/capture.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/api/streams.hpp"

namespace warpcost::runtime {
namespace {

CUevent_st& event_of(cudaEvent_t handle) { return *Handles<CUevent_st>::at(handle); }

cudaEvent_t new_event(unsigned flags) {
    require((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) ==
            0);
    return Handles<CUevent_st>::add({.flags = flags});
}

void record_event(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    const CapturePoint& point = stream_of(stream).captured;
    if (point.is_open() && flags != cudaEventRecordExternal) {
        event_of(event).captured = point;
    } else {
        submit(stream, EventRecord{event});
    }
}

void wait_for_event(cudaEvent_t handle) {
    const CUevent_st& event = event_of(handle);
    require(!event.captured.is_open(), cudaErrorCapturedEvent);
    wait_until(event.time.value_or(Seconds()));
}

Seconds time_of_event(cudaEvent_t handle) {
    const CUevent_st& event = event_of(handle);
    if (!event.time || (event.flags & cudaEventDisableTiming) != 0) {
        throw Refusal{cudaErrorInvalidResourceHandle};
    }
    return *event.time;
}

}  // namespace

extern "C" {

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return call([&] { give(event, new_event(cudaEventDefault)); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return call([&] { give(event, new_event(flags)); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return call([&] { Handles<CUevent_st>::remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call([&] { record_event(event, stream, cudaEventRecordDefault); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    return call([&] { record_event(event, stream, flags); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call([&] { wait_for_event(event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return call([&] { wait_for_event(event); });
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return call([&] { give(ms, (time_of_event(end) - time_of_event(start)).value * 1000); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return call([&] {
        const CapturePoint& point = event_of(event).captured;
        if (point.is_open()) {
            join_capture(stream_of(stream), point);
        } else if (flags == cudaEventWaitExternal || !stream_of(stream).captured.is_open()) {
            submit(stream, EventWait{event});
        }
    });
}

WARPCOST_ALSO_PTSZ(cudaEventRecord);
WARPCOST_ALSO_PTSZ(cudaEventRecordWithFlags);
WARPCOST_ALSO_PTSZ(cudaStreamWaitEvent);

}  // extern "C"

}  // namespace warpcost::runtime
