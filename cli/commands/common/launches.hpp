#pragma once

// Runs every launch on every card, in parallel. Each fails apart from the others.

#include <functional>
#include <span>
#include <vector>

#include "analysis/result/result.hpp"
#include "frontend/input.hpp"

namespace warpcost::cli {

struct Outcome {
    Report report;
    int status = 0;
    std::vector<Result> unshown;  ///< Left out of the report, but held to the user's limits.
};

using Evaluate = std::function<Result(const Launch&, const Card&, const SimulationOptions&)>;

/// The usual way to evaluate a launch.
Evaluate predicting(Extras extras);

/// The launches of all inputs, under names that tell them apart. An input that cannot be read
/// becomes a launch that fails.
std::vector<PlannedLaunch> plan_inputs(std::span<const Input> inputs, const Card& likely_card);

/// Results come in order: each launch on every card, then the next launch.
Outcome run_launches(std::span<const PlannedLaunch> launches, std::span<const Card> cards,
                     const SimulationOptions& options, const Evaluate& evaluate);

}  // namespace warpcost::cli
