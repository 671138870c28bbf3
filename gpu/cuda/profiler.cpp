#include "gpu/cuda/profiler.hpp"

#include <cmath>
#include <memory>

#include "base/error.hpp"

namespace warpcost::gpu {
namespace {

constexpr unsigned most_profiler_passes = 64;

cupti::Host create_profiler_host(driver::Context context) {
    cupti::invoke(cupti::Initialise{});
    const char* chip = cupti::invoke(cupti::GetChipName{}).chip;
    std::vector<std::uint8_t> available(
        cupti::invoke(cupti::GetAvailability{.context = context}).size);
    cupti::invoke(cupti::GetAvailability{
        .context = context, .size = available.size(), .image = available.data()});
    return cupti::invoke(cupti::CreateHost{.chip = chip, .availability = available.data()}).host;
}

struct DisableProfiling {
    void operator()(cupti::Target target) const {
        cupti::Disable disable{.target = target};
        cupti::attempt_with(disable);
    }
};

}  // namespace

Profiler::Profiler(driver::Context context, const std::vector<const char*>& metrics)
    : context_(context), host_(create_profiler_host(context)) {
    for (const char* const& name : metrics) {
        cupti::AddMetrics add{.host = host_, .names = &name, .count = 1};
        if (cupti::attempt_with(add) == cupti::Status::success) metrics_.push_back(name);
    }
    if (metrics_.empty()) fail<MachineError>("CUPTI knows none of this GPU's counters");
    config_.resize(cupti::invoke(cupti::GetConfigSize{.host = host_}).size);
    cupti::invoke(cupti::GetConfig{.host = host_, .size = config_.size(), .image = config_.data()});
}

std::vector<Profiler::Sample> Profiler::sample(const Repeatable& launch, unsigned samples) const {
    // Enabled only meanwhile: a context has one profiler at a time, and it slows every launch.
    const std::unique_ptr<cupti::OpaqueTarget, DisableProfiling> target(
        cupti::invoke(cupti::Enable{.context = context_}).target);
    std::vector<Sample> result(samples);
    for (Sample& one : result) one = sample_once(target.get(), launch);
    return result;
}

Profiler::Sample Profiler::sample_once(cupti::Target target, const Repeatable& launch) const {
    const cupti::GetDataSize needs{
        .target = target, .names = metrics_.data(), .count = metrics_.size()};
    std::vector<std::uint8_t> data(cupti::invoke(needs).size);
    cupti::invoke(cupti::ClearData{.target = target, .size = data.size(), .data = data.data()});
    cupti::invoke(cupti::Configure{.target = target,
                                   .config_size = config_.size(),
                                   .config = config_.data(),
                                   .data_size = data.size(),
                                   .data = data.data()});
    for (unsigned pass = 0;; ++pass) {
        if (pass == most_profiler_passes) fail<MachineError>("CUPTI's passes do not end");
        launch.prepare();
        driver::synchronise();
        cupti::invoke(cupti::StartPass{.target = target});
        launch.run();
        if (cupti::invoke(cupti::StopPass{.target = target}).was_last != 0) break;
    }
    if (cupti::invoke(cupti::Decode{.target = target}).dropped_ranges != 0) {
        fail<MachineError>("CUPTI dropped the counters of a launch");
    }

    std::vector<double> values(metrics_.size());
    cupti::invoke(cupti::Evaluate{.host = host_,
                                  .data = data.data(),
                                  .data_size = data.size(),
                                  .names = metrics_.data(),
                                  .count = metrics_.size(),
                                  .values = values.data()});
    Sample sample;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isfinite(values[i])) sample[metrics_[i]] = values[i];
    }
    return sample;
}

}  // namespace warpcost::gpu
