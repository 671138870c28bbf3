#include "sim/engine/sampling/steady_state/steady_state.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/engine/sampling/census.hpp"

namespace warpcost::sim {
namespace {

/// Whether a site's traffic is known without simulating it. A load's is not, and sectors that are
/// written in part may have to be read.
bool follows_from_counts(const SiteTotals& site) {
    return !reaches_caches(site.space) ||
           (site.space == Space::global && site.operation == Operation::store &&
            site.cost.useful_bytes == site.cost.sectors * sector_bytes);
}

/// For one step of each of an SM's blocks, which go at these speeds. Older blocks are served first,
/// so when one ends, each of the others takes the speed of the one before it.
double time_to_finish(std::vector<Count> speeds) {
    std::ranges::sort(speeds, std::greater{});
    std::vector<double> left(speeds.size(), 1);
    double time = 0;
    for (std::size_t first = 0; first < left.size(); ++first) {
        const double more = left[first] / std::max(1.0, static_cast<double>(speeds.front()));
        for (std::size_t k = first; k < left.size(); ++k)
            left[k] -= more * static_cast<double>(speeds[k - first]);
        time += more;
    }
    return time;
}

/// The last blocks may speed up once the others have ended, by an amount that the start does not
/// show. So little must depend on that, in an SM and between them.
bool will_end_together(const SteadyState::Steps& steps) {
    constexpr double most_doubt = 1.05;
    constexpr double most_lead = 1.15;
    double slowest = INFINITY;
    double fastest = 0;
    for (const std::vector<Count>& of_sm : steps) {
        if (of_sm.empty()) continue;
        const double mean =
            std::accumulate(of_sm.begin(), of_sm.end(), 0.0) / static_cast<double>(of_sm.size());
        if (time_to_finish(of_sm) * mean > most_doubt) return false;
        slowest = std::min(slowest, mean);
        fastest = std::max(fastest, mean);
    }
    return fastest <= most_lead * slowest;
}

}  // namespace

Count SteadyState::weight_from(const Progress& progress) const {
    constexpr double full = 1;
    const double done = progress.instructions / instructions_;
    if (progress.work < budget_ || (progress.filled < full && progress.filled > done) ||
        !will_end_together(progress.steps) || !has_mix_of_launch(progress.basic_block_counts))
        return 1;
    // The stretch is at least a third as long as all before it.
    const auto weight = static_cast<Count>(3 * std::max(0.0, 1 - done) / done);
    constexpr Count least_worthwhile = 4;
    if (weight < least_worthwhile) return 1;
    const double end = done + (1 - done) / static_cast<double>(weight);
    return locality_.stays_as_between(done, end) ? weight : 1;
}

double SteadyState::lag_of(const Steps& steps) const {
    double all = 0;
    double blocks = 0;
    double longest = 0;
    for (const std::vector<Count>& of_sm : steps) {
        all += std::accumulate(of_sm.begin(), of_sm.end(), 0.0);
        blocks += static_cast<double>(of_sm.size());
        longest = std::max(longest, time_to_finish(of_sm));
    }
    return longest_block_ * longest * all / blocks;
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
    const double scale = counts_.machine_instructions / sample.machine_instructions;
    struct Transactions {
        double whole = 0;
        double difference = 0;

        bool agree() const { return difference <= 0.04 * whole; }
    };
    Transactions in_caches;
    Transactions in_sm;
    double missed = 0;
    for (const SiteTotals& site : counts_.sites) {
        const auto whole = static_cast<double>(site.cost.transactions);
        if (const SiteTotals* found = same_site_in(sample, site)) {
            Transactions& sum = reaches_caches(site.space) ? in_caches : in_sm;
            sum.whole += whole;
            sum.difference +=
                std::abs(static_cast<double>(found->cost.transactions) * scale - whole);
        } else if (follows_from_counts(site)) {
            missed += whole;
        } else {
            return false;
        }
    }
    return in_caches.agree() && in_sm.agree() && missed <= 0.01 * counts_.machine_instructions;
}

}  // namespace warpcost::sim
