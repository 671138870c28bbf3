#include "runtime/device/streams/streams.hpp"

#include <algorithm>

#include "runtime/device/device.hpp"

namespace warpcost::runtime {
namespace {

void wait_until(Seconds time) { device().timeline.host = std::max(device().timeline.host, time); }

/// Moves the stream on by one piece of work. The legacy stream and the blocking ones take turns.
void advance(CUstream_st& stream, Busy busy) {
    Timeline& timeline = device().timeline;
    Seconds start = std::max(stream.ready, timeline.host);
    if (stream.is_blocking) start = std::max(start, timeline.legacy.ready);
    if (is_legacy(stream)) start = std::max(start, timeline.blocking_streams);
    if (busy.engine == Engine::none) {
        stream.ready = start;
    } else {
        Seconds& engine = timeline.engines.at(static_cast<std::size_t>(busy.engine));
        stream.ready = engine = std::max(start, engine) + busy.time;
    }
    if (stream.is_blocking)
        timeline.blocking_streams = std::max(timeline.blocking_streams, stream.ready);
    timeline.device = std::max(timeline.device, stream.ready);
}

struct Performer {
    CUstream_st* stream;

    void operator()(const auto& work) const { advance(*stream, perform(work)); }
    void operator()(std::monostate /*nothing*/) const {}
    void operator()(const HostCall& host) const { host.function(host.data); }

    void operator()(const ChildGraph& child) const {
        start_conditions(*child.graph);
        for (const CUgraphNode_st* node : in_dependency_order(*child.graph)) {
            if (node->enabled) std::visit(*this, node->work);
        }
    }

    void operator()(const Conditional& node) const {
        const unsigned& value = condition_of(node.handle).value;
        if (node.type == Conditional::Type::while_loop) {
            while (value != 0 && !device().has_faulted()) (*this)(node.bodies.front());
            return;
        }
        const unsigned chosen =
            node.type == Conditional::Type::if_else ? unsigned{value == 0} : value;
        if (chosen < node.bodies.size()) (*this)(node.bodies[chosen]);
    }

    void operator()(const EventWait& wait) const {
        const auto& time = objects().at(wait.event)->time;
        stream->ready = std::max(stream->ready, time.value_or(Seconds()));
    }

    void operator()(const EventRecord& record) const {
        CUevent_st& event = *objects().at(record.event);
        advance(*stream, {});
        event.time = stream->ready;
        event.captured = {};
    }
};

}  // namespace

CUstream_st* new_stream(bool is_blocking, int priority) {
    return objects().add(CUstream_st{is_blocking, priority, ++device().timeline.streams_made});
}

CUstream_st& stream_of(CUstream_st* handle) {
    constexpr std::uint64_t legacy = 1;
    constexpr std::uint64_t per_thread = 2;
    std::uint64_t number = address_of(handle).value;
    if (handle == nullptr) number = device().timeline.default_is_per_thread ? per_thread : legacy;
    if (number == legacy) return device().timeline.legacy;
    if (number != per_thread) return *objects().at(handle);
    thread_local CUstream_st* const own = new_stream(true);
    return *own;
}

bool is_legacy(const CUstream_st& stream) { return &stream == &device().timeline.legacy; }

void submit(CUstream_st* handle, const Work& work) {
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
    wait_for_stream(nullptr);
}

void record_event(CUevent_st* event, CUstream_st* stream, bool is_external) {
    const CapturePoint& point = stream_of(stream).captured;
    if (point.is_open() && !is_external) {
        objects().at(event)->captured = point;
    } else {
        submit(stream, EventRecord{event});
    }
}

void make_stream_wait(CUstream_st* stream, CUevent_st* event, bool is_external) {
    const CapturePoint& point = objects().at(event)->captured;
    if (point.is_open()) {
        join_capture(stream_of(stream), point);
    } else if (is_external || !stream_of(stream).captured.is_open()) {
        submit(stream, EventWait{event});
    }
}

void wait_for_stream(CUstream_st* handle) {
    const CUstream_st& stream = stream_of(handle);
    refuse_while_capturing(stream);
    wait_until(stream.ready);
}

void wait_for_event(CUevent_st* handle) {
    const CUevent_st& event = *objects().at(handle);
    require(!event.captured.is_open(), cuda_error::captured_event);
    wait_until(event.time.value_or(Seconds()));
}

void wait_for_device() { wait_until(device().timeline.device); }

}  // namespace warpcost::runtime
