#pragma once

#include <span>
#include <vector>

#include "sim/engine/totals.hpp"
#include "sim/program/program.hpp"

namespace warpcost::sim {

/// Ends the simulation of one wave early, where its loops are long and cannot skip iterations.
/// Once the blocks do what the whole launch does, in step and with L2 as full as it will be, a
/// stretch of time stands for all that is left.
class SteadyState {
public:
    /// How far the simulation has got.
    struct Progress {
        double instructions = 0;
        double work = 0;    ///< As in Totals.
        double filled = 0;  ///< How many times over L2 has been.
        std::vector<Count> basic_block_counts;
        std::vector<Count> steps;  ///< By block.
    };

    /// `counts` are the whole launch's, of which one in `parts` is simulated. `longest_block` is a
    /// multiple of the mean, and `budget` the least work to do.
    SteadyState(const Totals& counts, const Program& program, double parts, double longest_block,
                double budget)
        : counts_(counts),
          program_(program),
          instructions_(counts.machine_instructions / parts),
          longest_block_(longest_block),
          budget_(budget) {}

    /// How many stretches the one that begins now stands for. One, if the time has not come.
    Count weight_from(const Progress& progress) const;

    /// When the last stretch ends, weighted.
    double instructions() const { return instructions_; }

    /// How much later than the mean of the blocks the last one will end.
    double lag_of(std::span<const Count> steps) const;

    /// Whether the sites of such a sample have their true shares.
    bool stands_for_launch(const Totals& sample) const;

private:
    bool has_mix_of_launch(std::span<const Count> basic_block_counts) const;

    const Totals& counts_;
    const Program& program_;
    double instructions_;
    double longest_block_;
    double budget_;
};

}  // namespace warpcost::sim
