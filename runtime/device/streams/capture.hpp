#pragma once

// Recording what is submitted to streams as a graph.

#include <vector>

#include "runtime/device/streams/work.hpp"

struct CUgraphNode_st;
struct CUstream_st;

namespace warpcost::runtime {

struct Capture {
    enum class Status { none, active, invalidated };  ///< In CUDA's order.

    CUgraph_st* graph = nullptr;
    unsigned long long id = 0;
    const CUstream_st* origin = nullptr;
    bool is_blocking = true;  ///< As its origin is.
    Status status = Status::active;
};

/// A place in a capture: what the next captured work will depend on.
struct CapturePoint {
    std::shared_ptr<Capture> capture;
    std::vector<CUgraphNode_st*> frontier;

    Capture::Status status() const { return capture ? capture->status : Capture::Status::none; }
    bool is_open() const { return status() != Capture::Status::none; }
    void extend_frontier(const std::vector<CUgraphNode_st*>& nodes);
};

/// Into `graph`, or into a new one.
void begin_capture(CUstream_st& stream, CUgraph_st* graph = nullptr);
CUgraph_st* end_capture(CUstream_st& stream);
void capture_work(CUstream_st& stream, const Work& work);

/// Makes the stream's later work part of that capture, and dependent on that point.
void join_capture(CUstream_st& stream, const CapturePoint& point);

/// For what cannot be captured: if the stream is capturing, spoils the capture and refuses the
/// call.
void refuse_while_capturing(const CUstream_st& stream);
/// The same for work on the legacy stream, which would have to wait for a blocking one's capture.
void refuse_implicit_capture();

}  // namespace warpcost::runtime
