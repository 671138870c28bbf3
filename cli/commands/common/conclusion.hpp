#pragma once

// How the commands that predict end: the report, the failures, and the limits that the user set.

#include <optional>
#include <vector>

#include "cli/commands/common/launches.hpp"
#include "cli/streams/output.hpp"

namespace warpcost::cli {

/// --max-excess, --baseline and --max-slowdown.
OptionGroup limit_options();

class UserLimits {
public:
    /// Reads the baseline at once, so that a wrong one fails before long work.
    explicit UserLimits(const Arguments& arguments);

    /// Says on standard error what breaks a limit, and returns the exit status.
    int enforce(const Report& report) const;

private:
    int enforce_excess(const Result& result) const;
    int enforce_slowdown(const Result& result) const;

    std::optional<double> max_excess_;
    double max_slowdown_;
    std::string baseline_file_;
    std::optional<Report> baseline_;
};

/// Every option group of a command that predicts, with `own` first, and --profiler.
std::vector<OptionGroup> prediction_options(std::vector<OptionGroup> own = {});

/// On standard error, each message once.
void print_failures(const Report& report);

/// Writes the report, unless everything failed, and returns the exit status.
int conclude(const Outcome& outcome, const UserLimits& limits, const Output& output,
             const report::Shown& shown);

}  // namespace warpcost::cli
