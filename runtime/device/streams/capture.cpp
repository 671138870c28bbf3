#include "runtime/device/streams/capture.hpp"

#include <algorithm>
#include <utility>

#include "runtime/device/device.hpp"

namespace warpcost::runtime {

void CapturePoint::extend_frontier(const std::vector<CUgraphNode_st*>& nodes) {
    for (CUgraphNode_st* node : nodes) {
        if (std::ranges::count(frontier, node) == 0) frontier.push_back(node);
    }
}

void begin_capture(CUstream_st& stream, CUgraph_st* graph) {
    require(!is_legacy(stream), cuda_error::stream_capture_unsupported);
    require(!stream.captured.is_open(), cuda_error::illegal_state);
    if (graph == nullptr) graph = objects().add(CUgraph_st{});
    const Capture capture{graph, ++device().timeline.captures_begun, &stream, stream.is_blocking};
    stream.captured = {std::make_shared<Capture>(capture), {}};
    device().timeline.captures.insert(stream.captured.capture);
}

CUgraph_st* end_capture(CUstream_st& stream) {
    require(stream.captured.is_open(), cuda_error::illegal_state);
    require(stream.captured.capture->origin == &stream, cuda_error::stream_capture_unmatched);
    const auto capture = std::exchange(stream.captured, {}).capture;
    device().timeline.captures.erase(capture);
    const auto status = std::exchange(capture->status, Capture::Status::none);
    require(status == Capture::Status::active, cuda_error::stream_capture_invalidated);
    return capture->graph;
}

void capture_work(CUstream_st& stream, const Work& work) {
    auto& [capture, frontier] = stream.captured;
    require(capture->status == Capture::Status::active, cuda_error::stream_capture_invalidated);
    frontier = {add_node(capture->graph, frontier.data(), frontier.size(), work)};
}

void join_capture(CUstream_st& stream, const CapturePoint& point) {
    require(!is_legacy(stream), cuda_error::stream_capture_implicit);
    if (!stream.captured.is_open()) stream.captured = {point.capture, {}};
    require(stream.captured.capture == point.capture, cuda_error::stream_capture_merge);
    stream.captured.extend_frontier(point.frontier);
}

void refuse_while_capturing(const CUstream_st& stream) {
    if (!stream.captured.is_open()) return;
    stream.captured.capture->status = Capture::Status::invalidated;
    throw CudaError{cuda_error::stream_capture_unsupported};
}

void refuse_implicit_capture() {
    bool is_spoiled = false;
    for (const auto& capture : device().timeline.captures) {
        if (!capture->is_blocking) continue;
        capture->status = Capture::Status::invalidated;
        is_spoiled = true;
    }
    require(!is_spoiled, cuda_error::stream_capture_implicit);
}

}  // namespace warpcost::runtime
