#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "gpu/cuda/cupti.hpp"

namespace warpcost::gpu {

/// A launch that can be made again and again from the same state.
struct Repeatable {
    std::function<void()> prepare;  ///< Queues whatever sets up that state.
    std::function<void()> run;      ///< Launches one kernel, and waits for it.
};

/// Reads a fixed set of hardware metrics with CUPTI's range profiler. The GPU cannot count them all
/// at once, so one sample takes several launches. Failures are MachineErrors that name the remedy.
class Profiler {
public:
    using Sample = std::map<std::string, double>;

    /// Metrics that the chip lacks are left out. The names must outlive the profiler.
    Profiler(driver::Context context, const std::vector<const char*>& metrics);

    std::vector<Sample> sample(const Repeatable& launch, unsigned samples) const;

private:
    Sample sample_once(cupti::Target target, const Repeatable& launch) const;

    driver::Context context_;
    std::vector<std::uint8_t> available_;  // The host goes on reading it.
    cupti::Host host_ = nullptr;
    std::vector<const char*> metrics_;
    std::vector<std::uint8_t> config_;
};

}  // namespace warpcost::gpu
