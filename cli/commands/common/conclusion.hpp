#pragma once

// How the commands that predict end: the report, the failures, and the limits that the user set.

#include <vector>

#include "commands/common/command.hpp"

namespace warpcost::cli {

SavedReport load_report(const std::string& file);

/// --max-excess, --baseline and --max-slowdown.
OptionGroup limit_options();
/// Reads the baseline at once, so that a wrong one fails before long work.
UserLimits limits_of(const Arguments& arguments);

/// Every option group of a command that predicts, with `own` first, and --profiler.
std::vector<OptionGroup> prediction_options(std::vector<OptionGroup> own = {});

/// Writes the report, unless everything failed, and returns the exit status. What is not shown is
/// still held to the limits.
int conclude(const Explanation& outcome, const UserLimits& limits, const Output& output,
             const Shown& shown);

}  // namespace warpcost::cli
