#include <algorithm>
#include <array>

#include "runtime/api/graphs/capture.hpp"
#include "runtime/api/graphs/conditions.hpp"
#include "runtime/api/graphs/graph.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/api/streams.hpp"

namespace warpcost::runtime {
namespace {

/// When each of these will have done all that it has been given.
struct ReadyTimes {
    Seconds host;
    Seconds device;
    Seconds blocking_streams;
    std::array<Seconds, 3> engines;
} ready_times;

/// Moves the stream on by one piece of work. The legacy stream and the blocking ones take turns.
void advance(CUstream_st& stream, Busy busy) {
    const bool blocks = (stream.flags & cudaStreamNonBlocking) == 0;
    Seconds start = std::max(stream.ready, ready_times.host);
    if (blocks) start = std::max(start, stream_of(cudaStreamLegacy).ready);
    if (is_legacy(stream)) start = std::max(start, ready_times.blocking_streams);
    if (busy.engine == Engine::none) {
        stream.ready = start;
    } else {
        Seconds& engine = ready_times.engines.at(static_cast<std::size_t>(busy.engine));
        stream.ready = engine = std::max(start, engine) + busy.time;
    }
    if (blocks) ready_times.blocking_streams = std::max(ready_times.blocking_streams, stream.ready);
    ready_times.device = std::max(ready_times.device, stream.ready);
}

struct Performer {
    CUstream_st* stream;

    void operator()(const auto& work) const { advance(*stream, perform(work)); }
    void operator()(std::monostate /*nothing*/) const {}
    void operator()(const cudaHostNodeParams& host) const { host.fn(host.userData); }

    void operator()(const ChildGraph& child) const {
        start_conditions(*child.graph);
        for (const CUgraphNode_st* node : in_dependency_order(*child.graph)) {
            if (node->enabled) std::visit(*this, node->work);
        }
    }

    void operator()(const Conditional& node) const {
        const unsigned& value = condition_of(node.handle).value;
        if (node.type == Conditional::Type::while_loop) {
            while (value != 0 && !has_faulted()) (*this)(node.bodies.front());
            return;
        }
        const unsigned chosen =
            node.type == Conditional::Type::if_else ? unsigned{value == 0} : value;
        if (chosen < node.bodies.size()) (*this)(node.bodies[chosen]);
    }

    void operator()(const EventWait& wait) const {
        const auto& time = Handles<CUevent_st>::at(wait.event)->time;
        stream->ready = std::max(stream->ready, time.value_or(Seconds()));
    }

    void operator()(const EventRecord& record) const {
        CUevent_st& event = *Handles<CUevent_st>::at(record.event);
        advance(*stream, {});
        event.time = stream->ready;
        event.captured = {};
    }
};

}  // namespace

void submit(cudaStream_t handle, const Work& work) {
    CUstream_st& stream = stream_of(handle);
    if (stream.captured.is_open()) {
        capture_work(stream, work);
        return;
    }
    if (is_legacy(stream)) refuse_implicit_capture();
    std::visit(Performer{&stream}, work);
}

void submit_and_wait(const Work& work) {
    refuse_while_capturing(stream_of(nullptr));
    submit(nullptr, work);
    wait_until(stream_of(nullptr).ready);
}

void wait_until(Seconds time) { ready_times.host = std::max(ready_times.host, time); }

void wait_for_device() { wait_until(ready_times.device); }

}  // namespace warpcost::runtime
