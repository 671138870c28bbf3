#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "warpcost/counters.hpp"

namespace warpcost::gpu {

/// A figure that the hardware counts, under our name and under Nsight Compute's.
struct Counter {
    const char* column;
    const char* metric;
    const char* label = nullptr;         ///< On Nsight Compute's details page, where that differs.
    bool is_profiled = true;             ///< Else it is a property of the launch.
    const char* other_metric = nullptr;  ///< Its name on the chips that lack `metric`.

    /// Whether it counts things, as opposed to being a share or a rate.
    constexpr bool is_whole() const {
        return !std::string_view(column).ends_with("_pct") &&
               !std::string_view(column).ends_with("_hz");
    }
};

inline constexpr Counter duration_counter{"time_us", "gpu__time_duration.sum", "Duration"};

/// Those that no Result has among its counters.
inline constexpr auto hardware_counters = std::to_array<Counter>({
    {"registers", "launch__registers_per_thread", "Registers Per Thread", false},
    {"shared_config_bytes", "launch__shared_mem_config_size", "Shared Memory Configuration Size",
     false},
    {"sm_pct", "sm__throughput.avg.pct_of_peak_sustained_elapsed", "Compute (SM) Throughput"},
    {"l1_pct", "l1tex__throughput.avg.pct_of_peak_sustained_elapsed"},
    {"l2_pct", "lts__throughput.avg.pct_of_peak_sustained_elapsed", "L2 Cache Throughput"},
    {"dram_pct", "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed", "DRAM Throughput"},
    {"sm_hz", "sm__cycles_elapsed.avg.per_second", "SM Frequency"},
});

inline constexpr auto counters = [] {
    constexpr auto is_measured = [](const CounterDefinition& row) { return row.metric != nullptr; };
    constexpr std::size_t measured = std::ranges::count_if(counting::table, is_measured);
    std::array<Counter, measured + hardware_counters.size()> all{};
    std::size_t next = 0;
    for (const CounterDefinition& row : counting::table) {
        if (is_measured(row))
            all.at(next++) = {row.name, row.metric, row.label, true, row.other_metric};
    }
    for (const Counter& counter : hardware_counters) all.at(next++) = counter;
    return all;
}();

/// What one launch cost on a real GPU. Whatever was not measured is left out.
struct Measurement {
    std::optional<Seconds> time;       ///< From empty caches: the median of several launches.
    std::optional<double> spread;      ///< The range of those times, as a fraction of the median.
    std::optional<Seconds> warm_time;  ///< Per launch, when it is repeated.
    std::map<std::string, double, std::less<>> counters;  ///< By column, from empty caches.
    std::string method;                                   ///< What gave `time`.
    std::string limitation;  ///< Why there are no counters, and how to get them.
};

}  // namespace warpcost::gpu
