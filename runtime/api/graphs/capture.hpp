#pragma once

// Recording what is submitted to streams as a graph.

#include "runtime/api/streams.hpp"

namespace warpcost::runtime {

struct Capture {
    cudaGraph_t graph = nullptr;
    unsigned long long id = 0;
    const CUstream_st* origin = nullptr;
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
};

void capture_work(CUstream_st& stream, const Work& work);

/// Makes the stream's later work part of that capture, and dependent on that point.
void join_capture(CUstream_st& stream, const CapturePoint& point);

/// For what cannot be captured: if the stream is capturing, spoils the capture and refuses the
/// call.
void refuse_while_capturing(const CUstream_st& stream);
/// The same for work on the legacy stream, which would have to wait for a blocking one's capture.
void refuse_implicit_capture();

// The calls that gained a parameter for edge data in CUDA 13.
void give_capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                       cudaGraph_t* graph, const cudaGraphNode_t** frontier, std::size_t* count);
void update_capture_frontier(cudaStream_t stream, const cudaGraphNode_t* nodes, std::size_t count,
                             unsigned flags);

}  // namespace warpcost::runtime
