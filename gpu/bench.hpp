#pragma once

#include "gpu/cuda/profiler.hpp"
#include "gpu/l2_flush.hpp"
#include "gpu/loaded_job.hpp"
#include "gpu/measure.hpp"

namespace warpcost::gpu {

/// Measures launches in this process. It starts with the best method that the options allow, and
/// falls back to the next for good when the machine refuses one.
class Bench {
public:
    Bench(Context& context, const MeasureOptions& options);

    /// Each launch starts from the initial buffers and an L2 that holds none of them.
    Measurement measure_cold(const LoadedJob& job);

private:
    std::vector<Seconds> cold_times(const LoadedJob& job, Measurement& measurement);
    std::vector<Seconds> profile(const Repeatable& launch, Measurement& measurement);

    const Context& context_;
    Seconds timeout_;
    Method method_;
    std::string limitation_;
    L2Flush flush_;
    std::optional<Profiler> timer_;
    std::optional<Profiler> counter_;
};

/// Per launch, in a graph of several that run back to back.
Seconds measure_warm(const Context& context, const LoadedJob& job, Seconds timeout);

/// Launches the job once, and waits for it under a Watchdog.
void run_once(const LoadedJob& job, Seconds timeout);

}  // namespace warpcost::gpu
