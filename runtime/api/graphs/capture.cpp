#include "runtime/api/graphs/capture.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/api/graphs/graph.hpp"
#include "runtime/api/handles.hpp"

struct cudaGraphEdgeData_st;

namespace warpcost::runtime {
namespace {

/// The open captures that began on a blocking stream.
std::set<std::shared_ptr<Capture>>& blocking_captures() {
    static auto* const captures = new std::set<std::shared_ptr<Capture>>;
    return *captures;
}

cudaStreamCaptureStatus capture_status_of(const CapturePoint& point) {
    return point.capture ? point.capture->status : cudaStreamCaptureStatusNone;
}

void extend_frontier(CapturePoint& point, const std::vector<cudaGraphNode_t>& nodes) {
    for (cudaGraphNode_t node : nodes) {
        if (std::ranges::count(point.frontier, node) == 0) point.frontier.push_back(node);
    }
}

/// Into `graph`, or into a new one.
void begin_capture(CUstream_st& stream, cudaGraph_t graph = nullptr) {
    static unsigned long long captures_begun = 0;
    require(!is_legacy(stream), cudaErrorStreamCaptureUnsupported);
    require(!stream.captured.is_open(), cudaErrorIllegalState);
    if (graph == nullptr) graph = Handles<CUgraph_st>::add({});
    const Capture capture{graph, ++captures_begun, &stream};
    stream.captured = {std::make_shared<Capture>(capture), {}};
    if (stream.flags != cudaStreamNonBlocking) blocking_captures().insert(stream.captured.capture);
}

cudaGraph_t end_capture(CUstream_st& stream) {
    require(stream.captured.is_open(), cudaErrorIllegalState);
    require(stream.captured.capture->origin == &stream, cudaErrorStreamCaptureUnmatched);
    const auto capture = std::exchange(stream.captured, {}).capture;
    blocking_captures().erase(capture);
    const auto status = std::exchange(capture->status, cudaStreamCaptureStatusNone);
    require(status == cudaStreamCaptureStatusActive, cudaErrorStreamCaptureInvalidated);
    return capture->graph;
}

}  // namespace

bool CapturePoint::is_open() const {
    return capture_status_of(*this) != cudaStreamCaptureStatusNone;
}

void capture_work(CUstream_st& stream, const Work& work) {
    auto& [capture, frontier] = stream.captured;
    require(capture->status == cudaStreamCaptureStatusActive, cudaErrorStreamCaptureInvalidated);
    frontier = {add_node(capture->graph, frontier.data(), frontier.size(), work)};
}

void join_capture(CUstream_st& stream, const CapturePoint& point) {
    require(!is_legacy(stream), cudaErrorStreamCaptureImplicit);
    if (!stream.captured.is_open()) stream.captured = {point.capture, {}};
    require(stream.captured.capture == point.capture, cudaErrorStreamCaptureMerge);
    extend_frontier(stream.captured, point.frontier);
}

void refuse_while_capturing(const CUstream_st& stream) {
    if (!stream.captured.is_open()) return;
    stream.captured.capture->status = cudaStreamCaptureStatusInvalidated;
    throw Refusal{cudaErrorStreamCaptureUnsupported};
}

void refuse_implicit_capture() {
    for (const auto& capture : blocking_captures()) {
        capture->status = cudaStreamCaptureStatusInvalidated;
    }
    require(blocking_captures().empty(), cudaErrorStreamCaptureImplicit);
}

void give_capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                       cudaGraph_t* graph, const cudaGraphNode_t** frontier, std::size_t* count) {
    const CapturePoint& point = stream_of(stream).captured;
    give(status, capture_status_of(point));
    if (*status != cudaStreamCaptureStatusActive) return;
    give_if_asked(id, point.capture->id);
    give_if_asked(graph, point.capture->graph);
    give_if_asked(frontier, point.frontier.data());
    give_if_asked(count, point.frontier.size());
}

void update_capture_frontier(cudaStream_t stream, const cudaGraphNode_t* nodes, std::size_t count,
                             unsigned flags) {
    CapturePoint& point = stream_of(stream).captured;
    require(point.is_open(), cudaErrorIllegalState);
    require(nodes != nullptr || count == 0);
    const std::vector<cudaGraphNode_t> added(nodes, nodes + count);
    if (flags == cudaStreamSetCaptureDependencies) point.frontier.clear();
    extend_frontier(point, added);
}

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    return call([&] { begin_capture(stream_of(stream)); });
}

cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    return call([&] {
        use_per_thread_streams();
        begin_capture(stream_of(stream));
    });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData_st* /*dependencyData*/,
                                          size_t numDependencies, cudaStreamCaptureMode /*mode*/) {
    return call([&] {
        begin_capture(stream_of(stream), &graph_of(graph));
        update_capture_frontier(stream, dependencies, numDependencies,
                                cudaStreamSetCaptureDependencies);
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* pGraph) {
    return call([&] {
        give_if_asked(pGraph, nullptr);
        give_if_asked(pGraph, end_capture(stream_of(stream)));
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* pCaptureStatus) {
    return call([&] { give(pCaptureStatus, capture_status_of(stream_of(stream).captured)); });
}

/// The mode is kept, but every capture is as lenient as a relaxed one.
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    thread_local cudaStreamCaptureMode current = cudaStreamCaptureModeGlobal;
    return call([&] { give(mode, std::exchange(current, given(mode))); });
}

WARPCOST_ALSO_PTSZ(cudaStreamBeginCaptureToGraph);
WARPCOST_ALSO_PTSZ(cudaStreamEndCapture);
WARPCOST_ALSO_PTSZ(cudaStreamIsCapturing);

}  // extern "C"

}  // namespace warpcost::runtime
