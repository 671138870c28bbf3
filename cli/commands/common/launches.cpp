#include "cli/commands/common/launches.hpp"

#include <algorithm>
#include <map>
#include <new>
#include <set>

#include "base/error.hpp"
#include "base/system/parallel.hpp"
#include "base/text/text.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/streams/progress.hpp"

namespace warpcost::cli {
namespace {

/// Each launch in flight holds its own buffers and caches.
constexpr unsigned most_launches_at_once = 8;

struct LaunchAttempt {
    std::optional<Result> result;
    std::string error;
    int status = status::done;
    bool out_of_memory = false;
};

std::vector<PlannedLaunch> plan_or_defer_failure(const Input& input, const std::string& label,
                                                 const Card& card) {
    try {
        return plan_launches(input, card.cc);
    } catch (const std::exception&) {
        return {{input.kernel.value_or(label),
                 [failure = std::current_exception()](const Card&) -> Launch {
                     std::rethrow_exception(failure);
                 }}};
    }
}

bool are_all_distinct(const std::vector<std::string>& names) {
    return std::set(names.begin(), names.end()).size() == names.size();
}

/// The shortest names that differ: the launches' own, their inputs', or both.
void name_apart(std::vector<PlannedLaunch>& launches, const std::vector<std::string>& labels) {
    std::vector<std::string> names;
    names.reserve(launches.size());
    for (const PlannedLaunch& launch : launches) names.push_back(launch.name);
    if (are_all_distinct(names)) return;
    const bool labels_suffice = are_all_distinct(labels);
    std::map<std::string, unsigned> uses;
    for (std::size_t index = 0; index < launches.size(); ++index) {
        std::string& name = launches[index].name;
        name = labels_suffice || name == labels[index] ? labels[index]
                                                       : fmt::format("{}: {}", labels[index], name);
        if (const unsigned use = ++uses[name]; use > 1) name += fmt::format(" #{}", use);
    }
}

LaunchAttempt attempt_launch(const PlannedLaunch& planned, const Card& card, bool among_cards,
                             const SimulationOptions& options, const Evaluate& evaluate) {
    LaunchAttempt attempt;
    Launch launch;
    try {
        launch = planned.prepare(card);
        attempt.result = evaluate(launch, card, options);
    } catch (const std::exception& failure) {
        attempt.error = message_of(failure);
        if (!launch.assumptions.empty())
            attempt.error +=
                "\nthe launch was guessed; correct these: " + join(launch.assumptions, " ");
        attempt.out_of_memory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
        if (!among_cards || dynamic_cast<const CardLimitError*>(&failure) == nullptr) {
            attempt.status = status_of(failure);
            return attempt;
        }
        attempt.result = Result{.case_name = launch.case_name,
                                .kernel = launch.kernel_name,
                                .card = summary_of(card),
                                .error = attempt.error};
    }
    attempt.result->variant = planned.name;
    if (attempt.result->case_name.empty()) attempt.result->case_name = planned.name;
    return attempt;
}

}  // namespace

Evaluate predicting(Extras extras) {
    return [extras](const Launch& launch, const Card& card, const SimulationOptions& options) {
        return predict(launch, card, options, extras);
    };
}

std::vector<PlannedLaunch> plan_inputs(std::span<const Input> inputs, const Card& likely_card) {
    std::vector<PlannedLaunch> launches;
    std::vector<std::string> labels;
    for (const Input& input : inputs) {
        const std::string label = input.kind == Input::Kind::text ? "standard input" : input.value;
        for (PlannedLaunch& launch : plan_or_defer_failure(input, label, likely_card)) {
            if (input.kind == Input::Kind::formula || launch.name.empty()) launch.name = label;
            if (input.kind == Input::Kind::file) launch.file = input.value;
            launches.push_back(std::move(launch));
            labels.push_back(label);
        }
    }
    name_apart(launches, labels);
    return launches;
}

Outcome run_launches(std::span<const PlannedLaunch> launches, std::span<const Card> cards,
                     const SimulationOptions& options, const Evaluate& evaluate) {
    std::vector<LaunchAttempt> attempts(launches.size() * cards.size());
    Progress progress("simulating", attempts.size());
    const auto run_one = [&](std::size_t index, unsigned threads) {
        SimulationOptions own = options;
        own.threads = threads;
        own.progress = [&progress, index](double done) { progress.update(index, done); };
        attempts[index] =
            attempt_launch(launches[index / cards.size()], cards[index % cards.size()],
                           cards.size() > 1, own, evaluate);
        progress.update(index, 1);
    };
    const auto at_once = static_cast<unsigned>(std::clamp<std::size_t>(
        attempts.size(), 1, std::min(options.threads, most_launches_at_once)));
    parallel_for(attempts.size(), at_once,
                 [&](std::size_t index) { run_one(index, options.threads / at_once); });

    Outcome outcome;
    for (std::size_t index = 0; index < attempts.size(); ++index) {
        // Its neighbours may have taken the memory, and must not decide its result.
        if (attempts[index].out_of_memory && at_once > 1) run_one(index, options.threads);
        LaunchAttempt& attempt = attempts[index];
        outcome.status = std::max(outcome.status, attempt.status);
        if (attempt.result) {
            outcome.report.results.push_back(std::move(*attempt.result));
        } else {
            outcome.report.failures.push_back({launches[index / cards.size()].name,
                                               cards[index % cards.size()].id, attempt.error});
        }
    }
    return outcome;
}

}  // namespace warpcost::cli
