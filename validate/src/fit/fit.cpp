#include "validate/src/fit/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "arch/field.hpp"
#include "sim/engine/simulate.hpp"

namespace warpcost::validate {
namespace {

double number_in(const arch::Field& field) {
    if (const auto* cycles = std::get_if<Cycles*>(&field.slot)) return (*cycles)->value;
    if (const auto* seconds = std::get_if<Seconds*>(&field.slot)) return (*seconds)->value;
    if (const auto* count = std::get_if<unsigned*>(&field.slot)) return **count;
    return *std::get<double*>(field.slot);
}

void set(const arch::Field& field, double number) {
    if (const auto* cycles = std::get_if<Cycles*>(&field.slot)) {
        **cycles = Cycles(number);
    } else if (const auto* seconds = std::get_if<Seconds*>(&field.slot)) {
        **seconds = Seconds(number);
    } else if (const auto* count = std::get_if<unsigned*>(&field.slot)) {
        **count = std::lround(number);
    } else {
        *std::get<double*>(field.slot) = number;
    }
}

double to_three_digits(double value) {
    const double unit = std::pow(10, std::floor(std::log10(value)) - 2);
    return std::round(value / unit) * unit;
}

/// The secant method, on the logarithms of the value and of the time's ratio to the measured one.
/// Sets the field to the best value that it has tried, or else says why none will do.
std::string solve(const arch::Field& field, const std::function<double()>& error) {
    constexpr double close_enough = 0.004;
    constexpr double least_slope = 0.04;
    constexpr double widest_change = 32;
    constexpr int most_steps = 6;
    const double start = number_in(field);
    if (start == 0) return "it is zero";
    const double least = std::max(field.range.least, start / widest_change);
    const double most = std::min(field.range.most, start * widest_change);

    struct Trial {
        double value;
        double error;
    };
    Trial latest{start, error()};
    Trial best = latest;
    // A smaller first step could be lost in the simulation's own noise.
    double step = std::copysign(std::clamp(std::abs(latest.error), 0.1, 0.5), -latest.error);
    const bool is_count = std::holds_alternative<unsigned*>(field.slot);
    if (is_count) step = std::copysign(std::max(std::abs(step), 1 / start), step);
    if (start >= most) step = -std::abs(step);
    for (int tried = 0; std::abs(best.error) > close_enough && tried < most_steps; ++tried) {
        set(field, to_three_digits(std::clamp(latest.value * std::exp(step), least, most)));
        if (number_in(field) == latest.value) break;
        const Trial next{number_in(field), error()};
        const double slope = (next.error - latest.error) / std::log(next.value / latest.value);
        step =
            std::abs(slope) < least_slope ? 2 * step : std::clamp(-next.error / slope, -1.0, 1.0);
        latest = next;
        if (std::abs(latest.error) < std::abs(best.error)) best = latest;
    }
    // A small count has coarse steps.
    const bool is_settled = std::abs(best.error) <= (is_count && best.value < 16 ? 0.08 : 0.02);
    set(field, is_settled ? best.value : start);
    if (is_settled) return "";
    return fmt::format("its probe stays {:.0f}% off", 100 * std::abs(std::expm1(best.error)));
}

}  // namespace

std::span<const Isolation> isolations() {
    static constexpr auto table = std::to_array<Isolation>({
        {"timing.launch_cost", "empty_one_warp"},
        {"timing.warm_launch_cost", "empty_one_warp", true},
        {"timing.block_interval", "blocks_of_32"},
        {"timing.dram_latency", "latency_dram_lane_long"},
        {"timing.instruction_fetch", "code_run_once"},
        {"timing.translation_latency", "tiny_read"},
        {"timing.l2_latency", "latency_l2_lane_long"},
        {"timing.l1_latency", "latency_l1_lane_long"},
        {"timing.shared_latency", "latency_shared_long"},
        {"timing.block_turnaround", "blocks_that_wait"},
        {"timing.warp_interval", "blocks_of_1024"},
        {"timing.far_l2_latency", "atom_latency"},
        {"timing.operand_latency", "latency_stored_register"},
        {"timing.register_conflict", "rate_fp32_mixed"},
        {"timing.tensor_rate", "rate_tensor"},
        {"timing.constant_pass", "constant_hits"},
        {"timing.constant_miss", "constant_misses"},
        {"timing.constant_miss_latency", "latency_constant_miss"},
        {"timing.fp64_rate", "rate_fp64"},
        {"timing.special_rate", "rate_special"},
        {"timing.barrier_instruction", "barrier_256_full"},
        {"timing.barrier_latency", "barrier_64"},
        {"timing.shared_wavefront", "shared_step_32"},
        {"timing.l1_wavefront", "l1_step_32"},
        {"timing.wide_address", "compute_beside_loads"},
        {"timing.wide_multiply", "l1_step_1"},
        {"timing.l1_write_request", "l1_store_among_loads"},
        {"timing.port_read_sector", "l2_read_wide_one"},
        {"timing.port_read_request", "l2_read_sectors_one"},
        {"timing.port_write_sector", "l2_write_wide_one"},
        {"timing.slice_request", "l2_read_sectors_all"},
        {"timing.gpc_read_flit", "l2_read_wide_all"},
        {"timing.slice_read_sector", "l2_read_wide_all"},
        {"timing.slice_write_flit", "l2_write_partial_all"},
        {"timing.slice_atomic_sector", "red_int_one_word"},
        {"timing.float_atomic_pass", "red_float_one_word"},
        {"timing.partition_flit", "atom_int_scattered"},
        {"timing.dram_efficiency", "dense_read_float4", true},
        {"timing.dram_loaded_latency", "flight_16_warps_4_float"},
        {"timing.dram_write_efficiency", "dense_write_float4"},
        {"timing.dram_line_cost", "sparse_read_128"},
        {"timing.dram_open_cost", "random_read_4"},
        {"timing.dram_write_open_cost", "random_write_32"},
        {"timing.dram_turnaround", "dense_update"},
        {"timing.waiting_atomics", "red_int_from_dram"},
        {"l1.misses_in_flight", "flight_of_one_sm"},
        {"l1.waiting_lookups", "lookups_of_one_sm"},
        {"l1.shared_queue_entries", "burst_to_banks"},
        {"l1.queue_entries", "burst_to_l1"},
        {"timing.port_backlog", "burst_to_link"},
        {"l1.pipe_entries", "burst_before_shared"},
        {"timing.bulk_latency", "latency_bulk"},
        {"timing.bulk_line", "rate_bulk"},
        {"timing.remote_latency", "latency_peer"},
        {"timing.remote_sector", "rate_peer"},
        {"timing.cluster_barrier_latency", "barrier_of_cluster"},
        {"timing.product_latency", "latency_wgmma"},
        {"timing.warpgroup_issue_share", "compute_beside_wgmma"},
    });
    return table;
}

Fit fit_timing(arch::Card card, const TimedLaunches& probes, const std::string& source,
               unsigned threads) {
    Fit fit;
    const std::vector<arch::Field> fields = fields_of(card);
    for (const Isolation& isolation : isolations()) {
        const std::string key(isolation.key);
        const auto probe = probes.find(isolation.probe);
        if (probe == probes.end() || card.provenance[key].basis == arch::Basis::documented)
            continue;
        // Reads from all SMs fill their GPCs' links before they fill L2, where a card has such
        // links.
        if (key == (card.timing.gpc_read_flit > Cycles{} ? "timing.slice_read_sector"
                                                         : "timing.gpc_read_flit"))
            continue;
        const TimedLaunch& timed = probe->second;
        const std::optional<Seconds> measured = isolation.is_warm ? timed.warm : timed.measured;
        if (!measured) continue;
        const arch::Field& field = *std::ranges::find(fields, isolation.key, &arch::Field::key);
        const std::string obstacle = solve(field, [&] {
            const sim::SimulationOptions options{.warm = isolation.is_warm, .threads = threads};
            return std::log(sim::simulate(timed.launch, card, options).timing.time / *measured);
        });
        if (obstacle.empty()) {
            card.provenance[key] = {arch::Basis::measured,
                                    fmt::format("{}, probe {}", source, isolation.probe)};
        } else {
            fit.unsettled[key] = obstacle;
        }
    }
    fit.card = std::move(card);
    return fit;
}

}  // namespace warpcost::validate
