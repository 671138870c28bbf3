#include "runtime/device/streams/capture.hpp"

#include <algorithm>
#include <utility>

#include "runtime/device/device.hpp"

namespace warpcost::runtime {
namespace {

void spoil_captures(bool (*is_spoiled)(const Capture&), int code) {
    bool any = false;
    for (const auto& capture : device().timeline.captures) {
        if (!is_spoiled(*capture)) continue;
        capture->status = Capture::Status::invalidated;
        any = true;
    }
    require(!any, code);
}

}  // namespace

void CapturePoint::extend_frontier(const std::vector<CUgraphNode_st*>& nodes) {
    for (CUgraphNode_st* node : nodes) {
        if (std::ranges::count(frontier, node) == 0) frontier.push_back(node);
    }
}

void begin_capture(CUstream_st& stream, Capture::Mode mode, CUgraph_st* graph) {
    require(!is_legacy(stream), cuda_error::stream_capture_unsupported);
    require(!stream.captured.is_open(), cuda_error::illegal_state);
    if (graph == nullptr) graph = objects().add(CUgraph_st{});
    const Capture capture{graph, ++device().timeline.captures_begun, &stream, stream.is_blocking,
                          mode};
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
    spoil_captures([](const Capture& capture) { return capture.is_blocking; },
                   cuda_error::stream_capture_implicit);
}

void refuse_during_any_capture() {
    spoil_captures([](const Capture&) { return true; }, cuda_error::stream_capture_unsupported);
}

void refuse_unless_relaxed() {
    const auto forbids = [](const Capture& capture) {
        const Capture::Mode laxer = std::max(capture.mode, capture_mode_of_thread());
        return laxer == Capture::Mode::global ||
               (laxer == Capture::Mode::own_thread && capture.thread == std::this_thread::get_id());
    };
    spoil_captures(forbids, cuda_error::stream_capture_unsupported);
}

Capture::Mode& capture_mode_of_thread() {
    thread_local Capture::Mode mode = Capture::Mode::global;
    return mode;
}

}  // namespace warpcost::runtime
