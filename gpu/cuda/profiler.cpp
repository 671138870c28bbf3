#include "gpu/cuda/profiler.hpp"

#include <cmath>

#include "base/error.hpp"

namespace warpcost::gpu {
namespace {

constexpr unsigned most_profiler_passes = 64;

std::vector<std::uint8_t> available_counters(driver::Context context) {
    cupti::invoke(cupti::Initialise{});
    std::vector<std::uint8_t> image(cupti::invoke(cupti::GetAvailability{.context = context}).size);
    cupti::invoke(
        cupti::GetAvailability{.context = context, .size = image.size(), .image = image.data()});
    return image;
}

}  // namespace

std::vector<const char*> metrics_of_chip(const Library& library, const cupti::CreateHost& chip,
                                         const std::vector<const char*>& metrics) {
    // Only adding a metric tells whether the chip has it, and a host that has refused one refuses
    // all that follow.
    std::vector<const char*> known;
    for (auto name = metrics.begin(); name != metrics.end();) {
        const cupti::Host trial = cupti::invoke(chip, library).host;
        for (bool refused = false; !refused && name != metrics.end(); ++name) {
            cupti::AddMetrics add{.host = trial, .names = &*name, .count = 1};
            refused = cupti::attempt_with(add, library) != cupti::Status::success;
            if (!refused) known.push_back(*name);
        }
        cupti::invoke(cupti::DestroyHost{.host = trial}, library);
    }
    return known;
}

void Profiler::DisableProfiling::operator()(cupti::Target target) const {
    cupti::Disable disable{.target = target};
    cupti::attempt_with(disable);
}

Profiler::Profiler(driver::Context context, const std::vector<const char*>& metrics)
    : available_(available_counters(context)) {
    const cupti::CreateHost chip{.chip = cupti::invoke(cupti::GetChipName{}).chip,
                                 .availability = available_.data()};
    metrics_ = metrics_of_chip(cupti::library(), chip, metrics);
    if (metrics_.empty()) fail<MachineError>("CUPTI knows none of this GPU's counters");
    // Metrics that are added one by one share few passes: 43 instead of 12 on an H100.
    host_ = cupti::invoke(chip).host;
    cupti::invoke(
        cupti::AddMetrics{.host = host_, .names = metrics_.data(), .count = metrics_.size()});
    config_.resize(cupti::invoke(cupti::GetConfigSize{.host = host_}).size);
    cupti::invoke(cupti::GetConfig{.host = host_, .size = config_.size(), .image = config_.data()});

    target_.reset(cupti::invoke(cupti::Enable{.context = context}).target);
    const cupti::GetDataSize needs{
        .target = target_.get(), .names = metrics_.data(), .count = metrics_.size()};
    data_.resize(cupti::invoke(needs).size);
}

Profiler::Sample Profiler::sample(const Repeatable& launch) {
    const cupti::Target target = target_.get();
    cupti::invoke(cupti::ClearData{.target = target, .size = data_.size(), .data = data_.data()});
    cupti::invoke(cupti::Configure{.target = target,
                                   .config_size = config_.size(),
                                   .config = config_.data(),
                                   .data_size = data_.size(),
                                   .data = data_.data()});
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
                                  .data = data_.data(),
                                  .data_size = data_.size(),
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
