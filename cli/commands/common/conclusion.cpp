#include "cli/commands/common/conclusion.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/text/text.hpp"
#include "base/text/wording.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/options/output_options.hpp"
#include "report/json/json.hpp"
#include "report/views/phrases.hpp"

namespace warpcost::cli {
namespace {

constexpr double default_max_slowdown = 1.05;

/// By its name in the report, or else by case and kernel, on the same card. The launches of a
/// program have no such names, and a kernel's first one stands in for any that has moved.
const Result* counterpart_in(const Report& baseline, const Result& result) {
    const Result* by_case = nullptr;
    const Result* by_kernel = nullptr;
    for (const Result& saved : baseline.results) {
        if (saved.card.id != result.card.id) continue;
        if (!result.variant.empty() && saved.variant == result.variant) return &saved;
        if (saved.kernel != result.kernel) continue;
        if (saved.case_name == result.case_name) by_case = &saved;
        if (result.variant.empty() && by_kernel == nullptr) by_kernel = &saved;
    }
    const bool is_only_one =
        baseline.results.size() == 1 && baseline.results.front().card.id == result.card.id;
    if (is_only_one) return &baseline.results.front();
    return by_case != nullptr ? by_case : by_kernel;
}

const Warning* warning_among(std::span<const Warning> warnings,
                             std::initializer_list<std::string_view> codes) {
    const auto found = std::ranges::find_if(warnings, [&](const Warning& warning) {
        return std::ranges::count(codes, warning.code) > 0;
    });
    return found == warnings.end() ? nullptr : &*found;
}

/// Why a real card would not run it, if it would not.
std::optional<std::string> refusal_of(const Result& result) {
    const Warning* warning = warning_among(
        result.warnings,
        {"grid_too_large", "memory_too_small", "atomics_unavailable", "instruction_unavailable"});
    return warning == nullptr ? result.error : warning->text;
}

/// Of the guesses that leave a result its time: a template's arguments, a tensor's strides, and a
/// block of several rows, which decides what threads share a warp.
bool shapes_accesses(const std::string& assumption) {
    return assumption.starts_with("--kernel ") || contains(assumption, ".strides=") ||
           (assumption.starts_with("--block ") && contains(assumption, ","));
}

/// The guess that its figures rest on, if they do.
std::optional<std::string> guess_behind(const Result& result) {
    if (!result.assumptions.empty() &&
        (!result.timing || std::ranges::any_of(result.assumptions, shapes_accesses))) {
        return "its launch was guessed; give or correct these: " + join(result.assumptions, " ");
    }
    const Warning* warning = warning_among(result.warnings, {"contents_assumed", "pointers_assumed",
                                                             "header_missing", "pytorch_stubs"});
    return warning == nullptr ? std::nullopt : std::optional(warning->text);
}

/// A launch that did not run, or that would run on none of the cards, has passed no limit.
int require_every_launch(const Report& report) {
    std::map<std::string, std::string> unchecked;
    const auto name = [](const Result& result) {
        return result.variant.empty() ? result.case_name : result.variant;
    };
    for (const Result& result : report.results) {
        if (const auto refusal = refusal_of(result)) unchecked.emplace(name(result), *refusal);
    }
    for (const Result& result : report.results) {
        if (!refusal_of(result)) unchecked.erase(name(result));
    }
    for (const auto& [launch, refusal] : unchecked)
        print_error(
            fmt::format("no card could run {}, so it passes no limit: {}", launch, refusal));
    if (!report.failures.empty() ||
        warning_among(report.warnings, {"launch_refused", "launch_failed"}) != nullptr) {
        print_error("a launch that failed passes no limit");
    } else if (report.results.empty()) {
        print_error("no kernel ran, so no limit was checked");
    } else if (unchecked.empty()) {
        return status::done;
    }
    return status::bad_input;
}

}  // namespace

void print_failures(const Report& report) {
    const bool alone =
        report.results.empty() && std::ranges::all_of(report.failures, [&](const Failure& failure) {
            return failure.error == report.failures.front().error;
        });
    std::set<std::string> printed;
    for (const Failure& failure : report.failures) {
        const bool is_named = alone || failure.error.starts_with(failure.case_name);
        const std::string message = (is_named ? "" : failure.case_name + ": ") + failure.error;
        if (printed.insert(message).second) print_error(message);
    }
}

OptionGroup limit_options() {
    return {
        "Limits, for exit status 1 (2 if a launch failed, or its sizes, data or code were guessed)",
        {{"max-excess", "RATIO",
          "the most times its ideal transactions or bytes that an access may need; a kernel "
          "with no access fails too"},
         {"baseline", "FILE.json", "a saved report that no launch may be slower than"},
         {"max-slowdown", "RATIO", "how many times slower is allowed (default 1.05)"}}};
}

UserLimits::UserLimits(const Arguments& arguments)
    : max_excess_(arguments.number("max-excess", 1)),
      max_slowdown_(arguments.number("max-slowdown").value_or(default_max_slowdown)) {
    if (const auto file = arguments.value("baseline")) {
        baseline_file_ = *file;
        baseline_ = report::report_from_json(read_text(*file), *file);
    } else if (arguments.has("max-slowdown")) {
        fail("--max-slowdown needs --baseline FILE.json, a report saved with -o FILE.json");
    }
}

int UserLimits::enforce(const Report& report) const {
    if (!max_excess_ && !baseline_) return status::done;
    int worst = require_every_launch(report);
    for (const Result& result : report.results) {
        if (result.error) continue;
        if (const auto guess = guess_behind(result)) {
            print_error(fmt::format("{} passes no limit, as its figures rest on a guess: {}",
                                    report::result_title(result), *guess));
            worst = status::bad_input;
        } else {
            worst = std::max({worst, enforce_excess(result), enforce_slowdown(result)});
        }
    }
    return worst;
}

int UserLimits::enforce_excess(const Result& result) const {
    if (!max_excess_) return status::done;
    if (result.sites.empty()) {
        print_error(fmt::format("{} makes no memory access, which --max-excess does not allow",
                                report::result_title(result)));
        return status::limit_exceeded;
    }
    int worst = status::done;
    for (const Site& site : result.sites) {
        if (site.excess() <= *max_excess_) continue;
        print_error(
            fmt::format("{}: {} on {}, over --max-excess {}", report::place_of(site.location),
                        report::excess_sentence(result, site), result.card.id, *max_excess_));
        worst = status::limit_exceeded;
    }
    return worst;
}

int UserLimits::enforce_slowdown(const Result& result) const {
    if (!baseline_) return status::done;
    const Result* saved = counterpart_in(*baseline_, result);
    if (saved == nullptr) {
        print_error(fmt::format("{} has no result for {}; save it again with the same options",
                                baseline_file_, report::result_title(result)));
        return status::bad_input;
    }
    if (const auto guess = guess_behind(*saved)) {
        print_error(fmt::format("{} is no baseline for {}, as it rests on a guess: {}",
                                baseline_file_, report::result_title(result), *guess));
        return status::bad_input;
    }
    if (!saved->timing || !result.timing) {
        print_error(fmt::format("{} cannot be compared with {}: one of them has no time",
                                report::result_title(result), baseline_file_));
        return status::bad_input;
    }
    // A saved time is rounded, and the same launch must not seem slower than itself.
    constexpr double rounding = 1e-9;
    const double slowdown = result.timing->time / saved->timing->time;
    if (slowdown <= max_slowdown_ + rounding) return status::done;
    print_error(fmt::format("{} takes {}, {} the {} of {}, over --max-slowdown {}",
                            report::result_title(result), wording::duration(result.timing->time),
                            wording::times(slowdown), wording::duration(saved->timing->time),
                            baseline_file_, max_slowdown_));
    return status::limit_exceeded;
}

std::vector<OptionGroup> prediction_options(std::vector<OptionGroup> own) {
    own.insert(own.end(), {input_options(), compiler_options(), card_options(),
                           simulation_options(), limit_options(), output_options()});
    own.back().options.push_back(
        {"profiler", "", "also show what NVIDIA's profilers would count, with the arithmetic"});
    return own;
}

int conclude(const Outcome& outcome, const UserLimits& limits, const Output& output,
             const report::Shown& shown) {
    int worst = outcome.status;
    // A script always gets JSON to parse, but failures alone never replace a saved report.
    const bool is_parsed = output.format == Format::json && !output.file;
    try {
        if (!outcome.report.results.empty() || is_parsed) {
            output.write(report::render_report(outcome.report, output.style(), shown));
        }
    } catch (const Error& failure) {
        print_error(failure.what());
        worst = std::max(worst, status_of(failure));
    }
    print_caveats(outcome.report, output);
    print_failures(outcome.report);
    if (outcome.unshown.empty()) return std::max(worst, limits.enforce(outcome.report));
    Report whole = outcome.report;
    whole.results.insert(whole.results.end(), outcome.unshown.begin(), outcome.unshown.end());
    return std::max(worst, limits.enforce(whole));
}

}  // namespace warpcost::cli
