#pragma once

#include <span>
#include <vector>

#include "sim/engine/sampling/sampling.hpp"
#include "sim/engine/sampling/steady_state/locality.hpp"
#include "sim/engine/totals.hpp"

namespace warpcost::sim {

/// Ends the simulation of one wave early, where its loops are long and cannot skip iterations.
/// Once the blocks do what the whole launch does, at like speeds and with L2 as full as it will be,
/// a stretch of time stands for all that is left.
class SteadyState {
public:
    using Steps = std::vector<std::vector<Count>>;  ///< By SM, and then by block.

    /// How far the simulation has got.
    struct Progress {
        double instructions = 0;
        double work = 0;    ///< As in Totals.
        double filled = 0;  ///< How many times L2 has been filled.
        std::vector<Count> basic_block_counts;
        Steps steps;
    };

    /// `counts` are the whole launch's, of which one in `parts` is simulated.
    SteadyState(const Totals& counts, double parts, Planner& planner)
        : counts_(counts),
          program_(planner.prober().grid().program),
          locality_(planner.prober(), planner.typical_block()),
          instructions_(counts.machine_instructions / parts),
          longest_block_(planner.longest_block()),
          budget_(planner.budget()) {}

    /// How many stretches the one that begins now stands for. One, if the time has not come.
    Count weight_from(const Progress& progress) const;

    /// When the last stretch ends, weighted.
    double instructions() const { return instructions_; }

    /// How much later than the mean of the blocks the last one will end.
    double lag_of(const Steps& steps) const;

    /// Whether the sites of such a sample have their true shares.
    bool stands_for_launch(const Totals& sample) const;

private:
    bool has_mix_of_launch(std::span<const Count> basic_block_counts) const;

    const Totals& counts_;
    const Program& program_;
    Locality locality_;
    double instructions_;
    double longest_block_;  ///< As a multiple of the mean.
    double budget_;         ///< The least work to do.
};

}  // namespace warpcost::sim
