#include "gpu/bench.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "gpu/cuda/tracer.hpp"

namespace warpcost::gpu {
namespace {

constexpr unsigned cold_samples = 5;
constexpr unsigned warm_samples = 7;
constexpr unsigned launches_per_graph = 10;

std::vector<Seconds> repeated(unsigned samples, const std::function<Seconds()>& sample) {
    std::vector<Seconds> times(samples);
    std::ranges::generate(times, sample);
    return times;
}

Seconds median_time(std::vector<Seconds> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

std::vector<const char*> profiled_metrics() {
    std::vector<const char*> metrics;
    for (const Counter& counter : counters) {
        if (counter.is_profiled) metrics.push_back(counter.metric);
    }
    return metrics;
}

}  // namespace

void run_once(const LoadedJob& job, Seconds timeout) {
    const Watchdog watchdog(timeout);
    job.enqueue();
    driver::synchronise();
}

Bench::Bench(Context& context, const MeasureOptions& options)
    : context_(context), timeout_(options.timeout), method_(options.method), flush_(context) {}

Measurement Bench::measure_cold(const LoadedJob& job) {
    run_once(job, timeout_);  // Loads the kernel, raises the clocks, and finds faults and hangs.
    Measurement measurement;
    const std::vector<Seconds> times = cold_times(job, measurement);
    const auto extremes = std::ranges::minmax(times);
    measurement.time = median_time(times);
    measurement.spread = (extremes.max - extremes.min) / *measurement.time;
    measurement.counters["registers"] = job.registers();
    measurement.method = name_of(method_);
    measurement.limitation = limitation_;
    return measurement;
}

std::vector<Seconds> Bench::cold_times(const LoadedJob& job, Measurement& measurement) {
    const Repeatable launch{.prepare =
                                [&] {
                                    job.restore();
                                    flush_.enqueue();
                                },
                            .run = [&] { run_once(job, timeout_); }};
    const auto fall_back = [&](Method next, const MachineError& error) {
        method_ = next;
        if (limitation_.empty()) limitation_ = error.what();
    };
    if (method_ == Method::profiler) {
        try {
            return profile(launch, measurement);
        } catch (const MachineError& error) {
            fall_back(Method::trace, error);
        }
    }
    if (method_ == Method::trace) {
        try {
            return repeated(cold_samples, [&] {
                launch.prepare();
                driver::synchronise();
                return traced_duration(launch.run);
            });
        } catch (const MachineError& error) {
            fall_back(Method::events, error);
        }
    }
    return repeated(cold_samples, [&] {
        // The flush is still running while the events and the kernel are queued behind it.
        launch.prepare();
        const Watchdog watchdog(timeout_);
        return context_.time_with_events([&] { job.enqueue(); });
    });
}

std::vector<Seconds> Bench::profile(const Repeatable& launch, Measurement& measurement) {
    if (!timer_) timer_.emplace(context_.handle(), std::vector{duration_counter.metric});
    if (!counter_) counter_.emplace(context_.handle(), profiled_metrics());

    std::vector<Seconds> times;
    for (Profiler::Sample& sample : timer_->sample(launch, cold_samples)) {
        const double nanoseconds = sample[duration_counter.metric];
        if (nanoseconds <= 0) fail<MachineError>("CUPTI's profiler gave no time for the kernel");
        times.emplace_back(nanoseconds * 1e-9);
    }
    const Profiler::Sample counted = counter_->sample(launch, 1).front();
    for (const Counter& counter : counters) {
        const auto value = counted.find(counter.metric);
        if (value != counted.end()) measurement.counters[counter.column] = value->second;
    }
    return times;
}

Seconds measure_warm(const Context& context, const LoadedJob& job, Seconds timeout) {
    driver::Graph graph = nullptr;
    driver::begin_capture(context.stream(), driver::CaptureMode::this_thread);
    for (unsigned i = 0; i < launches_per_graph; ++i) job.enqueue();
    driver::end_capture(context.stream(), &graph);
    driver::ExecutableGraph executable = nullptr;
    driver::instantiate_graph(&executable, graph, 0);

    const auto per_launch = [&] {
        const Watchdog watchdog(timeout * launches_per_graph);
        const auto replay = [&] { driver::launch_graph(executable, context.stream()); };
        return context.time_with_events(replay) / double{launches_per_graph};
    };
    per_launch();
    const Seconds time = median_time(repeated(warm_samples, per_launch));
    // After a failure these are not reached, but then the process ends.
    driver::destroy_executable_graph(executable);
    driver::destroy_graph(graph);
    return time;
}

}  // namespace warpcost::gpu
