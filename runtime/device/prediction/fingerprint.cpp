#include "runtime/device/prediction/fingerprint.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/engine/sampling/census.hpp"
#include "sim/program/program.hpp"

namespace warpcost::runtime {

Fingerprint::Fingerprint(Totals totals, const Launch& launch) : totals_(std::move(totals)) {
    const Activity& activity = totals_.activity;
    figures_ = {activity.instructions, activity.l2_read_sectors + activity.l2_write_sectors,
                activity.dram_read_bytes};
    for (const SiteTotals& site : totals_.sites) {
        figures_.push_back(static_cast<double>(site.requests));
        figures_.push_back(static_cast<double>(site.cost.transactions));
    }
    for (const std::size_t index : totals_.steering_buffers) {
        const Buffer& buffer = launch.buffers[index];
        if (const auto* memory = std::get_if<HostMemory>(&buffer.contents))
            steering_data_[buffer.address] = digest_of({memory->data, buffer.size.value});
    }
}

std::optional<Fingerprint> Fingerprint::of(const Launch& launch, const Card& card,
                                           const SimulationOptions& options) {
    if (compile_program(launch, Evaluation::steering).blocks_interact) return std::nullopt;
    // A sample has at least three waves of blocks, so it is small only on a small card.
    constexpr unsigned few_sms = 8;
    constexpr double least_effort = 0.004;
    Card small = card;
    small.sms = std::min(card.sms, few_sms);
    return Fingerprint(simulate(launch, small,
                                {.counts_every_request = true,
                                 .threads = options.threads,
                                 .effort = least_effort,
                                 .limits = options.limits}),
                       launch);
}

bool Fingerprint::resembles(const Fingerprint& other) const {
    return steering_data_ == other.steering_data_ &&
           std::ranges::equal(totals_.sites, other.totals_.sites, {}, &SiteTotals::buffer,
                              &SiteTotals::buffer) &&
           std::ranges::equal(figures_, other.figures_, [](double a, double b) {
               return std::abs(a - b) <= tolerance * std::min(a, b);
           });
}

Totals Fingerprint::with_traffic_of(Totals earlier) const {
    recount(earlier, totals_);
    earlier.exact = false;
    earlier.simulated_share = totals_.simulated_share;
    return earlier;
}

}  // namespace warpcost::runtime
