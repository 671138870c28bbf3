#pragma once

// Work is done as it is submitted, which is always one of the orders that its streams allow. Only
// predicted time follows the streams: work starts once its stream, its engine and the host are
// ready. The host takes no time of its own.

#include <map>
#include <optional>
#include <vector>

#include "runtime/api/work.hpp"

namespace warpcost::runtime {

struct Capture;

/// A place in a capture: what the next captured work will depend on.
struct CapturePoint {
    std::shared_ptr<Capture> capture;
    std::vector<cudaGraphNode_t> frontier;

    bool is_open() const;
};

}  // namespace warpcost::runtime

struct CUstream_st {
    unsigned flags = cudaStreamDefault;
    int priority = 0;
    unsigned long long id = 0;
    std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributes;
    warpcost::Seconds ready;
    warpcost::runtime::CapturePoint captured;
};

struct CUevent_st {
    unsigned flags = cudaEventDefault;
    std::optional<warpcost::Seconds> time;
    warpcost::runtime::CapturePoint captured;
};

namespace warpcost::runtime {

CUstream_st& stream_of(cudaStream_t handle);
bool is_legacy(const CUstream_st& stream);

/// From now on, stream 0 is each thread's own, as `--default-stream per-thread` has it.
void use_per_thread_streams();

/// Does the work, or adds it to the graph that the stream is capturing.
void submit(cudaStream_t handle, const Work& work);
/// Does the work on the default stream, and lets the host wait for it.
void submit_and_wait(const Work& work);

void wait_until(Seconds time);
void wait_for_device();

}  // namespace warpcost::runtime
