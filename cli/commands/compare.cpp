#include <algorithm>
#include <filesystem>
#include <set>

#include "analysis/result/comparison.hpp"
#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/text/text.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/commands/common/conclusion.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/options/output_options.hpp"
#include "report/json/json.hpp"

namespace warpcost::cli {
namespace {

bool is_saved_report(const Arguments::Given& given) {
    return given.name.empty() && lower_case(given.value).ends_with(".json");
}

/// Results that came from one saved report, or from all the inputs that were simulated.
struct ResultSource {
    std::string name;
    std::vector<Result> results;
};

bool have_distinct_places(const std::vector<ResultSource>& sources) {
    std::set<std::pair<std::string, std::string>> places;
    for (const ResultSource& source : sources) {
        for (const Result& result : source.results) {
            if (!places.emplace(result.variant, result.card.id).second) return false;
        }
    }
    return true;
}

/// Where two sources have one variant on one card, every variant is named after its source.
std::vector<Result> merged_results(std::vector<ResultSource> sources) {
    const bool distinct = sources.size() == 1 || have_distinct_places(sources);
    std::vector<Result> merged;
    for (ResultSource& source : sources) {
        const bool several = ResultGrid(source.results).variants.size() > 1;
        for (Result& result : source.results) {
            if (!distinct) result.variant = source.name + (several ? ": " + result.variant : "");
            merged.push_back(std::move(result));
        }
    }
    return merged;
}

int run_compare(const Arguments& arguments) {
    const Output output = output_of(arguments);
    const UserLimits limits(arguments);
    std::vector<ResultSource> sources;
    Arguments live;
    std::vector<Warning> saved_warnings;
    for (const Arguments::Given& given : arguments.given) {
        if (is_saved_report(given)) {
            Report report = report::report_from_json(read_text(given.value), given.value);
            sources.push_back({given.value, std::move(report.results)});
            for (const Failure& failure : report.failures) {
                saved_warnings.push_back(
                    {"launch_failed", fmt::format("{} has no result for {}: {}", given.value,
                                                  failure.case_name, failure.error)});
            }
            std::ranges::move(report.warnings, std::back_inserter(saved_warnings));
            if (sources.back().results.empty())
                fail("{} holds no result; mend its failures, and save it again", given.value);
        } else {
            live.given.push_back(given);
        }
    }

    Outcome outcome;
    if (sources.empty() || live.has("") || live.has("formula")) {
        Extras extras = extras_for(arguments, output);
        extras.advice &= output.format != Format::text;
        const std::vector<Card> cards = cards_of(live);
        outcome = run_launches(plan_inputs(inputs_of(live), cards.front()), cards,
                               simulation_options_of(live), predicting(extras));
        sources.push_back({"now", std::move(outcome.report.results)});
    }
    outcome.report.results = merged_results(std::move(sources));
    outcome.report.warnings = std::move(saved_warnings);
    if (outcome.report.results.size() + outcome.report.failures.size() < 2) {
        outcome.report.warnings.push_back(
            {"one_result",
             "there is only one result; give several inputs, -e, --kernel or --gpu a,b"});
    }
    outcome.report.verdicts = comparison_verdicts(outcome.report.results);
    return conclude(
        outcome, limits, output,
        {.layout = report::Shown::Layout::comparison, .profiler = arguments.has("profiler")});
}

}  // namespace

Command compare_command() {
    return {.name = "compare",
            .summary = "variants or cards side by side, and the difference that matters",
            .operands = "INPUT...",
            .description =
                "Puts several inputs, formulas, kernels or cards side by side, and compares each "
                "variant with the first. An INPUT may also be a report saved as FILE.json; saved "
                "reports come first.",
            .examples = {"warpcost compare -e 'a[i]' -e 'a[i+1]' -e 'a[2*i]' --gpu all",
                         "warpcost compare transpose.cu --kernel naive,padded --size 4096,4096 "
                         "--block 32,32 --arg n=4096",
                         "warpcost compare before.json after.json"},
            .options = prediction_options(),
            .run = run_compare};
}

}  // namespace warpcost::cli
