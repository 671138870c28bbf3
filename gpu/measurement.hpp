#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/units.hpp"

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

inline constexpr auto counters = std::to_array<Counter>({
    {"load_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {"load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {"store_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {"store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {"atom_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum"},
    {"atom_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum"},
    {"red_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum"},
    {"red_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum"},
    {"local_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum"},
    {"local_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"},
    {"shared_load_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"},
    {"shared_store_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"},
    {"shared_load_instructions", "smsp__inst_executed_op_shared_ld.sum"},
    {"l1_load_hit_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum"},
    {"l1_data_wavefronts", "l1tex__data_pipe_lsu_wavefronts.sum"},
    {"l1_tag_load_wavefronts", "l1tex__t_output_wavefronts_pipe_lsu_mem_global_op_ld.sum"},
    {"l2_read_requests", "lts__t_requests_srcunit_tex_op_read.sum"},
    {"l2_write_requests", "lts__t_requests_srcunit_tex_op_write.sum"},
    {"l2_read_sectors", "lts__t_sectors_srcunit_tex_op_read.sum"},
    {"l2_write_sectors", "lts__t_sectors_srcunit_tex_op_write.sum"},
    {"l2_read_hit_sectors", "lts__t_sectors_srcunit_tex_op_read_lookup_hit.sum"},
    {"l2_fabric_sectors", "lts__t_sectors_srcunit_ltcfabric.sum"},
    {.column = "dram_read_bytes",
     .metric = "dram__bytes_read.sum",
     .other_metric = "dram__bytes_op_read.sum"},
    {.column = "dram_write_bytes",
     .metric = "dram__bytes_write.sum",
     .other_metric = "dram__bytes_op_write.sum"},
    {"warp_instructions", "smsp__inst_executed.sum", "Executed Instructions"},
    {"registers", "launch__registers_per_thread", "Registers Per Thread", false},
    {"shared_config_bytes", "launch__shared_mem_config_size", "Shared Memory Configuration Size",
     false},
    {"sm_pct", "sm__throughput.avg.pct_of_peak_sustained_elapsed", "Compute (SM) Throughput"},
    {"l1_pct", "l1tex__throughput.avg.pct_of_peak_sustained_elapsed"},
    {"l2_pct", "lts__throughput.avg.pct_of_peak_sustained_elapsed", "L2 Cache Throughput"},
    {"dram_pct", "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed", "DRAM Throughput"},
    {"sm_hz", "sm__cycles_elapsed.avg.per_second", "SM Frequency"},
});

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
