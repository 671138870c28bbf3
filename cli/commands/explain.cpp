#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text/numbers.hpp"

#include "analysis/result/chosen_warp.hpp"
#include "analysis/result/comparison.hpp"
#include "base/text/text.hpp"
#include "base/text/wording.hpp"
#include "cli/commands/address_list.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/commands/common/conclusion.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/options/output_options.hpp"

namespace warpcost::cli {
namespace {

/// Which accesses the user is after.
struct SiteFilter {
    std::optional<Count> line;
    std::optional<std::string> buffer;
    std::optional<std::string> operation;

    bool admits(const Site& site) const {
        return line.value_or(site.location.line) == static_cast<Count>(site.location.line) &&
               buffer.value_or(site.buffer) == site.buffer &&
               (!operation || *operation == name_of(site.operation));
    }
};

/// Moves the `:LINE` of an operand, which is no part of the file's name, into --line.
Arguments with_line_as_option(Arguments arguments) {
    std::optional<std::string> line;
    for (Arguments::Given& given : arguments.given) {
        const std::size_t colon = given.value.rfind(':');
        std::error_code ignored;
        if (!given.name.empty() || colon == std::string::npos || colon + 1 == given.value.size() ||
            !std::ranges::all_of(given.value.substr(colon + 1), is_digit) ||
            std::filesystem::exists(given.value, ignored)) {
            continue;
        }
        line = given.value.substr(colon + 1);
        given.value.resize(colon);
    }
    if (line) arguments.given.push_back({"line", *line});
    return arguments;
}

[[noreturn]] void reject_filter(const std::vector<Result>& results, const SiteFilter& filter) {
    constexpr std::size_t most_listed = 12;
    std::vector<std::string> accesses;
    for (const Result& result : results) {
        for (const Site& site : result.sites) {
            if (filter.admits(site)) {
                fail("that warp does not make the access; choose another --block-index or --warp");
            }
            const std::string access = fmt::format("line {} ({})", site.location.line, site.name());
            if (accesses.size() < most_listed && std::ranges::count(accesses, access) == 0) {
                accesses.push_back(access);
            }
        }
    }
    if (accesses.empty()) fail("there is nothing to explain: the launch makes no memory access");
    fail("there is no {}{}{}; there are accesses at {}", filter.operation.value_or("access"),
         filter.buffer ? fmt::format(" of `{}`", *filter.buffer) : "",
         filter.line ? fmt::format(" at line {}", *filter.line) : "", wording::listed(accesses));
}

/// The admitted site with the most excess on any card, with the name of its launch.
std::pair<std::string, Site> site_to_explain(const std::vector<Result>& results,
                                             const SiteFilter& filter) {
    std::optional<std::pair<std::string, Site>> chosen;
    for (Result result : results) {
        std::erase_if(result.sites,
                      [&](const Site& site) { return !site.warp || !filter.admits(site); });
        const Site* costliest = result.costliest_site();
        if (costliest != nullptr && (!chosen || costliest->excess() > chosen->second.excess())) {
            chosen = {result.variant, *costliest};
        }
    }
    if (!chosen) reject_filter(results, filter);
    return *chosen;
}

/// Leaves only the chosen launch, and in it only the warps that are shown and the advice on them.
void narrow_to_shown(Outcome& outcome, const SiteFilter& filter, bool all) {
    std::vector<Result>& results = outcome.report.results;
    const std::pair<std::string, Site> chosen = site_to_explain(results, filter);
    const auto is_unshown = [&](const Result& result) {
        return !all && result.variant != chosen.first;
    };
    std::ranges::copy_if(results, std::back_inserter(outcome.unshown), is_unshown);
    std::erase_if(results, is_unshown);
    for (Result& result : results) {
        result.listing.clear();
        result.notes.clear();
        for (Site& site : result.sites) {
            if (all ? !filter.admits(site) : !site.is_same_access(chosen.second)) site.warp.reset();
        }
        std::erase_if(result.advice, [&](const Advice& advice) {
            return std::ranges::none_of(advice.sites, [&](std::size_t site) {
                return result.sites.at(site).warp.has_value();
            });
        });
    }
}

Outcome explain_inputs(const Arguments& arguments, std::span<const Card> cards) {
    const SiteFilter filter{arguments.count("line", 1), arguments.value("buffer"),
                            arguments.value("op")};
    WarpChoice choice{.warp = arguments.count("warp", 0, ~0U)};
    if (const auto position = arguments.value("block-index")) {
        for (const std::string& index : split_list(*position)) {
            choice.block.push_back(parse_count(index, "--block-index"));
        }
    }
    const Extras extras{.advice = cards.size() == 1 && !arguments.has("no-advice"), .warps = true};
    const auto evaluate = [&](const Launch& launch, const Card& card,
                              const SimulationOptions& options) {
        Result result = predict(launch, card, options, extras);
        for (Site& site : result.sites) {
            if (filter.admits(site)) choose_warp(site, choice, launch, card, options.limits);
        }
        return result;
    };
    Outcome outcome = run_launches(plan_inputs(inputs_of(arguments), cards.front()), cards,
                                   simulation_options_of(arguments), evaluate);
    const std::vector<Result>& results = outcome.report.results;
    if (!std::ranges::all_of(results,
                             [](const Result& result) { return result.error.has_value(); })) {
        narrow_to_shown(outcome, filter, arguments.has("all"));
    }
    return outcome;
}

int run_explain(const Arguments& typed) {
    const Arguments arguments = with_line_as_option(typed);
    const Output output = output_of(arguments);
    const UserLimits limits(arguments);
    const std::vector<Card> cards = cards_of(arguments);
    Outcome outcome;
    if (const std::optional<WarpAccess> access = listed_access(arguments)) {
        for (const Card& card : cards) {
            outcome.report.results.push_back(
                result_of_one_request(*access, card, l1_of(arguments)));
        }
    } else {
        outcome = explain_inputs(arguments, cards);
    }
    if (!arguments.has("all")) outcome.report.verdicts = rule_changes(outcome.report.results);
    return conclude(
        outcome, limits, output,
        {.layout = report::Shown::Layout::warps, .profiler = arguments.has("profiler")});
}

}  // namespace

Command explain_command() {
    const OptionGroup which{
        "Which warp",
        {{"line", "N", "an access on this line, as INPUT:LINE does"},
         {"buffer", "NAME", "an access to this buffer"},
         {"op", "NAME", "an access of this kind: load, store, atom or red"},
         {"all", "", "every access that fits, not only the costliest"},
         {"block-index", "X[,Y[,Z]]", "a warp of this block; a single number counts x fastest"},
         {"warp", "N", "this warp of the block, from 0"}}};
    return {.name = "explain",
            .summary = "one warp's lanes, addresses and transactions, and the rule that applies",
            .operands = "INPUT[:LINE]",
            .description =
                "Draws one warp of one access, the costliest unless you pick another, and applies "
                "the card's rule to it step by step. With several cards, it says what changed "
                "between them. INPUT is as for `predict`, or a list of byte addresses.",
            .examples = {"warpcost explain -e 'a[i+1]' --gpu cc1.1,cc1.3,cc7.5",
                         "warpcost explain transpose.cu:6 --size 4096,4096 --block 32,8 --arg "
                         "n=4096 -o warp.svg",
                         "warpcost explain 0,8,16,24,-,-,512,520 --width 8",
                         "warpcost explain 0,128,256,384 --space shared"},
            .options = prediction_options({which, address_list_options()}),
            .run = run_explain};
}

}  // namespace warpcost::cli
