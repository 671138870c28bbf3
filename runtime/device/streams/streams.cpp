#include "runtime/device/streams/streams.hpp"

#include <algorithm>

#include "runtime/device/device.hpp"
#include "runtime/device/host_clock.hpp"

namespace warpcost::runtime {
namespace {

Instant later_of(Instant a, Instant b) {
    return {std::max(a.by_events, b.by_events), std::max(a.by_host, b.by_host)};
}

void wait_until(Instant time) {
    device().timeline.host = std::max(device().timeline.host, time.by_events);
    host_clocks().wait_until(
        std::chrono::round<HostClock::Time>(std::chrono::duration<double>(time.by_host.value)));
}

struct Performer {
    CUstream_st* stream;

    void operator()(const auto& work) const { advance(*stream, perform(work)); }
    void operator()(std::monostate /*nothing*/) const {}
    void operator()(const HostCall& host) const {
        const ClockScope clocks(ClockScope::State::running);
        host.function(host.data);
    }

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
        stream->ready = later_of(stream->ready, time.value_or(Instant()));
    }

    void operator()(const EventRecord& record) const {
        CUevent_st& event = *objects().at(record.event);
        advance(*stream, {});
        event.time = stream->ready;
        event.uncosted_calls = device().timeline.uncosted_calls;
        event.captured = {};
    }
};

}  // namespace

// The legacy stream and the blocking ones wait for each other.
void advance(CUstream_st& stream, Busy busy) {
    Timeline& timeline = device().timeline;
    const std::chrono::duration<double> now = host_clocks().wall.now();
    Instant ready = later_of(stream.ready, {timeline.host, Seconds(now.count())});
    if (stream.is_blocking) ready = later_of(ready, timeline.legacy.ready);
    if (is_legacy(stream)) ready = later_of(ready, timeline.blocking_streams);
    if (busy.engine != Engine::none) {
        Instant& engine = timeline.engines.at(static_cast<std::size_t>(busy.engine));
        const Instant start = later_of(ready, engine);
        ready = engine = {start.by_events + busy.time, start.by_host + busy.time};
    }
    stream.ready = ready;
    if (stream.is_blocking) timeline.blocking_streams = later_of(timeline.blocking_streams, ready);
    timeline.device = later_of(timeline.device, ready);
}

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
    } else if (objects().at(event)->time) {
        stream_of(stream).captured.capture->status = Capture::Status::invalidated;
        throw CudaError{cuda_error::stream_capture_isolation};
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
    wait_until(event.time.value_or(Instant()));
}

void wait_for_device() { wait_until(device().timeline.device); }

}  // namespace warpcost::runtime
