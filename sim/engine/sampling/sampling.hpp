#pragma once

#include "sim/engine/sampling/prober.hpp"
#include "sim/engine/simulate.hpp"

namespace warpcost::sim {

/// How much of a launch to simulate. In a launch with clusters, sampling counts and numbers those
/// wherever it speaks of blocks.
struct SamplePlan {
    Count most_blocks = 0;  ///< All of them, if blocks are not sampled.
    LoopSampling loops;
    bool uneven = false;     ///< The work of a block depends on where in the grid it is.
    Count longest_head = 0;  ///< The blocks that may be spent on filling L2.
    double work = 0;         ///< That it is likely to take.

    bool samples_blocks(Count blocks) const { return most_blocks < blocks; }
};

/// Runs a few blocks from all over the grid, and plans samples that take one core about `effort`
/// times 0.3 s.
class Planner {
public:
    Planner(Grid& grid, const Coalescer& coalescer, double effort,
            const SimulationOptions& options);

    /// For that many of the blocks, of which `wave` run at once. `effort` scales the planner's own.
    SamplePlan plan(Count blocks, Count wave, double effort = 1);

    /// For executing that many blocks with no clock, where skipped iterations bias nothing.
    LoopSampling loops_to_probe(Count blocks);

    /// How many blocks could be simulated for the effort, with those iterations.
    double affordable_blocks(const LoopSampling& loops);

    /// Whether that many blocks are so cheap that no smaller sample is called for.
    bool can_spare(double blocks) const {
        return mean_.whole * blocks <= std::min(budget_, spare_work_);
    }

    /// Whether those blocks are one wave that will take long, however it is sampled.
    bool is_long_wave(Count blocks, Count wave, const SamplePlan& plan);

    /// The instructions of the longest block that has been seen, as a multiple of the mean.
    double longest_block();

    double budget() const { return budget_; }
    Count blocks() const { return prober_.grid().clusters().volume(); }
    const BlockWork& mean_block() const { return mean_; }
    Count typical_block() const { return typical_block_; }
    bool is_uneven() const { return uneven_; }
    Prober& prober() { return prober_; }

private:
    void survey(Count blocks);
    LoopSampling shortest_that_agrees();
    Count intervals_needed(LoopSampling loops);
    double work_with(const LoopSampling& loops);

    Prober prober_;
    double budget_;
    double spare_work_;
    double head_effort_;
    LoopSampling shortest_;
    BlockWork mean_;  ///< Its whole work, instructions and sectors.
    double most_instructions_ = 0;
    std::optional<double> longest_block_;
    Count typical_block_ = 0;  ///< The one nearest to the mean from above.
    bool uneven_ = false;
    bool warps_differ_ = false;
};

/// Runs one block alone, so that a loop which never ends meets its limit.
void run_alone(Grid& grid, Count block, const Coalescer& coalescer, const LoopSampling& loops);

/// Numbers from 0 to 1 that are evenly spread however many are taken, and have no period.
double golden_fraction(Count k);

}  // namespace warpcost::sim
