#include "sim/engine/sampling/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "sim/engine/sampling/given_data.hpp"

namespace warpcost::sim {
namespace {

constexpr double usual_work = 3e8;
constexpr Count fewest_iterations = 8;
constexpr Count fewest_waves = 3;

double mean_of(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// The standard deviation, as a share of the mean.
double variation_of(std::vector<double> values) {
    const double mean = mean_of(values);
    for (double& value : values) value = std::pow(value - mean, 2);
    return std::sqrt(mean_of(values)) / std::max(mean, 1.0);
}

}  // namespace

double golden_fraction(Count k) {
    return std::fmod(static_cast<double>(k) * (std::numbers::phi - 1), 1.0);
}

void run_alone(Grid& grid, Count block, const Coalescer& coalescer, const LoopSampling& loops) {
    const AccessRewrite none;
    Prober(grid, coalescer, none).probe(block, loops);
}

Planner::Planner(Grid& grid, const Coalescer& coalescer, double effort,
                 const SimulationOptions& options)
    : prober_(grid, coalescer, options.rewrite),
      budget_(usual_work * effort),
      spare_work_(options.spare_work),
      head_effort_(options.head_effort),
      shortest_{.interval = fewest_iterations} {
    const bool has_given_data = given_data_steer(grid.program, grid.launch);
    if (has_given_data) shortest_.kept_whole = loops_that_walk_through_data(grid.program);
    survey(grid.clusters().volume());
    // A few rows of a sparse matrix can hold most of the work, and share much of their data.
    if (grid.program.data_steers_loops && has_given_data) budget_ *= 16;
    if (uneven_) budget_ *= 2;
}

void Planner::survey(Count blocks) {
    constexpr Count most_probes = 96;
    constexpr Count fewest_probes = 8;
    std::vector<std::pair<double, Count>> probes;
    std::vector<double> instructions;
    std::vector<double> work;
    double spent = 0;
    for (Count k = 0;
         k < std::min(blocks, most_probes) && (k < fewest_probes || spent < budget_ / 32); ++k) {
        const Count number =
            blocks <= fewest_probes
                ? k
                : static_cast<Count>(golden_fraction(k + 1) * static_cast<double>(blocks));
        const BlockWork own = prober_.probe(number, shortest_);
        probes.emplace_back(own.whole, number);
        instructions.push_back(own.instructions);
        work.push_back(own.whole);
        warps_differ_ |= own.longest_warp > 2;
        mean_.sectors += own.sectors;
        spent += own.simulated;
    }
    mean_.sectors /= static_cast<double>(probes.size());
    std::ranges::sort(probes);
    mean_.whole = mean_of(work);
    // Blocks that do the same can still differ in how their addresses fall into lines.
    uneven_ = variation_of(instructions) > 0.1 || variation_of(work) > 0.3;
    mean_.instructions = mean_of(instructions);
    most_instructions_ = std::ranges::max(instructions);
    typical_block_ =
        std::lower_bound(probes.begin(), probes.end() - 1, std::pair(mean_.whole, Count{0}))
            ->second;
}

/// Three intervals can miss a band of costlier iterations, or land in it. So one block is run with
/// ever more of them, and the answer is the fewest that agree with all the finer samples.
Count Planner::intervals_needed(LoopSampling loops) {
    constexpr double most_work = usual_work / 64;
    constexpr Count most_intervals = 768;
    constexpr double tolerance = 0.03;
    std::vector<std::pair<Count, BlockWork>> samples;
    for (;; loops.intervals *= 2) {
        const BlockWork work = prober_.probe(typical_block_, loops);
        samples.emplace_back(loops.intervals, work);
        if (work.simulated == work.whole || work.simulated > most_work ||
            loops.intervals >= most_intervals)
            break;
    }
    const BlockWork finest = samples.back().second;
    const auto agrees = [&](const BlockWork& work) {
        return std::abs(work.whole - finest.whole) <= tolerance * finest.whole &&
               std::abs(work.transactions - finest.transactions) <= tolerance * finest.transactions;
    };
    while (samples.size() > 1 && agrees(samples[samples.size() - 2].second)) samples.pop_back();
    return samples.back().first;
}

LoopSampling Planner::shortest_that_agrees() {
    LoopSampling loops = shortest_;
    loops.interval = std::max(fewest_iterations, prober_.iterations_per_line());
    loops.intervals = intervals_needed(loops);
    return loops;
}

LoopSampling Planner::loops_to_probe(Count blocks) {
    const bool is_quick = mean_.whole * static_cast<double>(blocks) <= 1.25 * budget_;
    if (is_quick || prober_.grid().program.counted_loops.empty()) return {};
    const LoopSampling loops = shortest_that_agrees();
    return work_with(loops) < mean_.whole / 2 ? loops : LoopSampling{};
}

double Planner::work_with(const LoopSampling& loops) {
    if (loops.interval == 0) return mean_.whole;
    const BlockWork typical = prober_.probe(typical_block_, loops);
    return mean_.whole * (typical.simulated / typical.whole);
}

double Planner::longest_block() {
    if (!longest_block_) {
        for (const Count block : {Count{0}, blocks() - 1}) {
            most_instructions_ =
                std::max(most_instructions_, prober_.probe(block, shortest_).instructions);
        }
        longest_block_ = most_instructions_ / std::max(1.0, mean_.instructions);
    }
    return *longest_block_;
}

bool Planner::is_long_wave(Count blocks, Count wave, const SamplePlan& plan) {
    constexpr Count fewest_blocks = 32;  // A dozen are executed to the end, to plan and to count.
    constexpr double most_lead = 1.05;
    return blocks <= wave && this->blocks() >= fewest_blocks && plan.loops.interval == 0 &&
           !uneven_ && plan.work > 6 * budget_ && longest_block() <= most_lead;
}

double Planner::affordable_blocks(const LoopSampling& loops) { return budget_ / work_with(loops); }

SamplePlan Planner::plan(Count blocks, Count wave, double effort) {
    const double budget = budget_ * effort;
    // Skipping iterations hides more from the caches than skipping blocks does.
    // It also keeps warps that exit early from making room for more blocks.
    const double budget_for_loops = (warps_differ_ && blocks > wave ? 32 : 2) * budget;
    SamplePlan plan{.most_blocks = blocks,
                    .uneven = uneven_,
                    .work = mean_.whole * static_cast<double>(blocks)};
    if (plan.work <= budget) return plan;
    const auto fewest_blocks = static_cast<double>(std::min(blocks, fewest_waves * wave));
    double work = mean_.whole;
    if (work * fewest_blocks > 2 * budget_for_loops &&
        !prober_.grid().program.counted_loops.empty()) {
        LoopSampling longer = shortest_that_agrees();
        const bool iterations_are_alike = longer.intervals == shortest_.intervals;
        work = work_with(plan.loops = longer);
        // Iterations that are long themselves settle in fewer.
        if (iterations_are_alike && work * fewest_blocks > 2 * budget_for_loops) {
            plan.loops.interval = std::max(fewest_iterations / 2, prober_.iterations_per_line());
            plan.loops.intervals = 2;
            work = work_with(plan.loops);
        }
        if (work == mean_.whole) plan.loops = {};
        while (plan.loops.intervals == longer.intervals && plan.loops.interval != 0 &&
               iterations_are_alike && work * fewest_blocks < budget_for_loops) {
            longer.interval *= 2;
            const double more = work_with(longer);
            if (more * fewest_blocks > 2 * budget_for_loops) break;
            plan.loops = longer;
            work = more;
        }
    }
    const double affordable = std::max(fewest_blocks, budget / work);
    if (1.25 * affordable < static_cast<double>(blocks))
        plan.most_blocks = static_cast<Count>(affordable);
    plan.work = work * static_cast<double>(plan.most_blocks);
    plan.longest_head = static_cast<Count>(2 * std::max(affordable, budget * head_effort_ / work));
    return plan;
}

}  // namespace warpcost::sim
