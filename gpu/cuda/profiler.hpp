#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "gpu/cuda/cupti.hpp"

namespace warpcost::gpu {

/// A launch that can be made again and again from the same state.
struct Repeatable {
    std::function<void()> prepare;  ///< Queues whatever sets up that state.
    std::function<void()> run;      ///< Launches one kernel, and waits for it.
};

/// Those of the metrics that the chip has. This needs no GPU.
std::vector<const char*> metrics_of_chip(const Library& library, const cupti::CreateHost& chip,
                                         const std::vector<const char*>& metrics);

/// Reads a fixed set of hardware metrics with CUPTI's range profiler. The GPU cannot count them all
/// at once, so one sample takes several launches. Failures are MachineErrors that name the remedy.
/// A process can have one at a time. A sample of several passes takes about 40 ms for each.
class Profiler {
public:
    using Sample = std::map<std::string, double>;

    /// Metrics that the chip lacks are left out. The names must outlive the profiler.
    Profiler(driver::Context context, const std::vector<const char*>& metrics);

    Sample sample(const Repeatable& launch);

private:
    struct DisableProfiling {
        void operator()(cupti::Target target) const;
    };

    std::vector<std::uint8_t> available_;  // The host goes on reading it.
    cupti::Host host_ = nullptr;
    std::vector<const char*> metrics_;
    std::vector<std::uint8_t> config_;
    std::vector<std::uint8_t> data_;
    std::unique_ptr<cupti::OpaqueTarget, DisableProfiling> target_;
};

}  // namespace warpcost::gpu
