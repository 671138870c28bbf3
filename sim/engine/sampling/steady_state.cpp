#include "sim/engine/sampling/steady_state.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/engine/sampling/census.hpp"

namespace warpcost::sim {

Count SteadyState::weight_from(const Progress& progress) const {
    constexpr double full = 1;
    constexpr double most_lead = 1.15;
    const double done = progress.instructions / instructions_;
    const auto [slowest, fastest] = std::ranges::minmax(progress.steps);
    if (progress.work < budget_ || (progress.filled < full && progress.filled > done) ||
        static_cast<double>(fastest) > most_lead * static_cast<double>(slowest) ||
        !has_mix_of_launch(progress.basic_block_counts))
        return 1;
    // The stretch is at least a third as long as all before it.
    const auto weight = static_cast<Count>(3 * std::max(0.0, 1 - done) / done);
    constexpr Count least_worthwhile = 4;
    return weight < least_worthwhile ? 1 : weight;
}

double SteadyState::lag_of(std::span<const Count> steps) const {
    const double mean =
        std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
    return longest_block_ * mean / static_cast<double>(std::ranges::min(steps));
}

bool SteadyState::has_mix_of_launch(std::span<const Count> basic_block_counts) const {
    constexpr double tolerance = 0.04;
    const auto instructions_in = [&](std::span<const Count> counts, std::size_t block) {
        return static_cast<double>(counts[block]) * program_.blocks[block].all.instructions;
    };
    double so_far = 0;
    for (std::size_t k = 0; k < program_.blocks.size(); ++k)
        so_far += instructions_in(basic_block_counts, k);
    double difference = 0;
    for (std::size_t k = 0; k < program_.blocks.size(); ++k) {
        difference +=
            std::abs(instructions_in(basic_block_counts, k) / so_far -
                     instructions_in(counts_.basic_block_counts, k) / counts_.machine_instructions);
    }
    return difference <= tolerance;
}

bool SteadyState::stands_for_launch(const Totals& sample) const {
    constexpr double tolerance = 0.04;
    const double scale = counts_.machine_instructions / sample.machine_instructions;
    double whole = 0;
    double difference = 0;
    for (const SiteTotals& site : counts_.sites) {
        if (!reaches_caches(site.space)) continue;
        const SiteTotals* found = same_site_in(sample, site);
        const double sampled = found != nullptr ? static_cast<double>(found->cost.transactions) : 0;
        whole += static_cast<double>(site.cost.transactions);
        difference += std::abs(sampled * scale - static_cast<double>(site.cost.transactions));
    }
    return difference <= tolerance * whole;
}

}  // namespace warpcost::sim
