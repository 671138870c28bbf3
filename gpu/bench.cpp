#include "gpu/bench.hpp"

#include <algorithm>
#include <chrono>

#include "base/error.hpp"
#include "gpu/cuda/tracer.hpp"

namespace warpcost::gpu {
namespace {

constexpr unsigned cold_samples = 5;
constexpr unsigned warm_samples = 7;
constexpr unsigned launches_per_graph = 10;
constexpr std::chrono::seconds time_for_samples{5};

/// A slow kernel gets fewer samples.
std::vector<Seconds> repeated(unsigned samples, const std::function<Seconds()>& sample) {
    const auto deadline = std::chrono::steady_clock::now() + time_for_samples;
    std::vector<Seconds> times{sample()};
    while (times.size() < samples && std::chrono::steady_clock::now() < deadline)
        times.push_back(sample());
    return times;
}

Seconds median_sample(std::vector<Seconds> samples) {
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

std::vector<const char*> profiled_metrics() {
    std::vector<const char*> metrics;
    for (const Counter& counter : counters) {
        if (counter.is_profiled) metrics.push_back(counter.metric);
        if (counter.other_metric != nullptr) metrics.push_back(counter.other_metric);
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

Repeatable Bench::cold_launch(const LoadedJob& job) const {
    run_once(job, timeout_);  // Loads the kernel, raises the clocks, and finds faults and hangs.
    const auto prepare = [this, &job] {
        job.restore();
        flush_.enqueue();
    };
    return {prepare, [this, &job] { run_once(job, timeout_); }};
}

Measurement Bench::time(const LoadedJob& job) {
    const std::vector<Seconds> times = cold_times(job);
    Measurement measurement;
    const auto extremes = std::ranges::minmax(times);
    measurement.time = median_sample(times);
    if (times.size() > 1) measurement.spread = (extremes.max - extremes.min) / *measurement.time;
    measurement.counters["registers"] = job.registers();
    measurement.method = name_of(method_);
    measurement.limitation = limitation_;
    return measurement;
}

std::vector<Seconds> Bench::cold_times(const LoadedJob& job) {
    const Repeatable launch = cold_launch(job);
    const auto fall_back = [&](Method next, const MachineError& error) {
        method_ = next;
        profiler_.reset();
        if (limitation_.empty()) limitation_ = error.what();
    };
    if (method_ == Method::profiler) {
        try {
            return repeated(cold_samples, [&] { return profiled_duration(launch); });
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

Seconds Bench::profiled_duration(const Repeatable& launch) {
    if (!profiler_) profiler_.emplace(context_.handle(), std::vector{duration_counter.metric});
    const double nanoseconds = profiler_->sample(launch)[duration_counter.metric];
    if (nanoseconds <= 0) fail<MachineError>("CUPTI's profiler gave no time for the kernel");
    return Seconds(nanoseconds * 1e-9);
}

Measurement Bench::count(const LoadedJob& job) {
    if (!limitation_.empty()) return {.limitation = limitation_};
    Profiler::Sample sample;
    try {
        if (!profiler_) profiler_.emplace(context_.handle(), profiled_metrics());
        sample = profiler_->sample(cold_launch(job));
    } catch (const MachineError& error) {
        limitation_ = error.what();
    }
    Measurement measurement{.limitation = limitation_};
    for (const Counter& counter : counters) {
        auto found = sample.find(counter.metric);
        if (found == sample.end() && counter.other_metric != nullptr)
            found = sample.find(counter.other_metric);
        if (found != sample.end()) measurement.counters[counter.column] = found->second;
    }
    return measurement;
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
    const Seconds time = median_sample(repeated(warm_samples, per_launch));
    // After a failure these are not reached, but then the process ends.
    driver::destroy_executable_graph(executable);
    driver::destroy_graph(graph);
    return time;
}

}  // namespace warpcost::gpu
