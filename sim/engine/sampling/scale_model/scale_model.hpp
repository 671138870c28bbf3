#pragma once

#include <optional>

#include "sim/engine/sampling/sampling.hpp"
#include "sim/engine/sampling/scale_model/sharing.hpp"
#include "sim/engine/totals.hpp"

namespace warpcost::sim {

/// A few SMs with their share of L2 and DRAM, and their share of the blocks. Where all blocks do
/// about the same, that takes as long as the whole card does for the whole launch.
struct ScaleModel {
    Card card;
    Subgrid subgrid;
    Count wave = 0;
    SamplePlan plan;  ///< Of the subgrid.
    Sharing sharing;
    LoopSampling counted_loops;  ///< Those that are enough for counting requests.
};

/// Nothing if the card is small already, or if no subgrid can stand for the launch.
std::optional<ScaleModel> plan_scale_model(Planner& planner, const Card& card,
                                           unsigned blocks_per_sm);

/// Whether a line that all blocks want may be what takes the real launch's time.
bool has_hot_line(const ScaleModel& model, Seconds time);

/// Whether the model's time is set by reads that mostly merge. On the whole card the SMs that share
/// lines also crowd their slices, which puts them out of step.
bool hangs_on_merged_reads(const Totals& totals);

}  // namespace warpcost::sim
