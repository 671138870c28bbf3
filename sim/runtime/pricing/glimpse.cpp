#include "sim/runtime/pricing/glimpse.hpp"

#include <algorithm>
#include <cmath>

#include "sim/program/program.hpp"

namespace warpcost::runtime {

Glimpse::Glimpse(const Totals& totals)
    : simulated_share_(totals.simulated_share), steering_buffers_(totals.steering_buffers) {
    const Demand& demand = totals.demand;
    figures_ = {demand.instructions, demand.l2_read_sectors + demand.l2_write_sectors,
                demand.dram_read_bytes};
    for (const SiteTotals& site : totals.sites) {
        figures_.push_back(static_cast<double>(site.requests));
        figures_.push_back(static_cast<double>(site.cost.transactions));
    }
}

std::optional<Glimpse> Glimpse::of(const Launch& launch, const Card& card,
                                   const ExecutionLimits& limits) {
    const Program program = compile_program(launch, Evaluation::steering);
    if (program.blocks_interact || program.data_steers_loops) return std::nullopt;
    // A sample has at least three waves of blocks, so it is small only on a small card.
    constexpr unsigned few_sms = 8;
    constexpr double least_effort = 0.004;
    Card small = card;
    small.sms = std::min(card.sms, few_sms);
    return Glimpse(simulate(launch, small, {.effort = least_effort, .limits = limits}));
}

bool Glimpse::resembles(const Glimpse& other) const {
    return std::ranges::equal(figures_, other.figures_, [](double a, double b) {
        return std::abs(a - b) <= tolerance * std::min(a, b);
    });
}

}  // namespace warpcost::runtime
