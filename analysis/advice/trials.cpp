#include "analysis/advice/trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/wording.hpp"

namespace warpcost::analysis {
namespace {

/// A gain below a tenth is not worth a change. The card's stated error is no guide: it is that of
/// one time, and a gain is a ratio of two that err alike.
constexpr double least_worthwhile_speedup = 1.1;

/// Where DRAM moves the same bytes either way, the gain is one in L2. Lines that are written in
/// part can cost a fifth less there on an H100 than in the model.
constexpr double least_speedup_in_caches = 1.35;

/// A smaller sample would skip the misses of short loops. It has to fill L2 too, or it would miss
/// the cost of writing back.
constexpr double trial_effort = 0.5;
constexpr double trial_head_effort = 1.2;

/// Each of the few then does about as much as an SM does in another trial.
constexpr double effort_on_few_sms = 0.1;

/// Between these, the difference between two samples could pass for a gain, or hide one.
constexpr bool is_in_doubt(double speedup) { return speedup > 1.05 && speedup < 1.3; }

constexpr std::string_view too_short = "so small a launch takes about as long as an empty one";

/// Of the launch's own work. The rest is left for tracing and planning.
constexpr double share_for_trials = 0.8;

/// What an answer costs anyway, in reading its input and its card.
constexpr double least_budget = 6e7;

/// So that the slowest answers do not get much slower.
constexpr double most_budget = 6e8;

/// A trial may overrun the budget, as its gain is lost if it is given up, but not beyond this.
constexpr double most_work = 9e8;

bool does_same_work(const sim::Totals& before, const sim::Totals& after,
                    const std::set<std::string>& spared_buffers) {
    constexpr double tolerance = 0.06;
    const auto sum = [&](const sim::Totals& totals, Count RequestCost::*bytes) {
        double all = 0;
        for (const sim::SiteTotals& site : totals.sites) {
            if (site.space == Space::global && !spared_buffers.contains(site.buffer))
                all += static_cast<double>(site.cost.*bytes);
        }
        return all;
    };
    // The first moves if a load that threads share is made once, the second if warps change shape.
    return std::ranges::any_of(
        std::array{&RequestCost::requested_bytes, &RequestCost::useful_bytes}, [&](auto bytes) {
            return std::abs(sum(after, bytes) - sum(before, bytes)) <=
                   tolerance * sum(before, bytes);
        });
}

double l2_traffic(const sim::Totals& totals) {
    Bytes bytes;
    for (const sim::SiteTotals& site : totals.sites) bytes += site.l2_bytes();
    return static_cast<double>(bytes.value);
}

double dram_traffic(const sim::Totals& totals) {
    Count bytes = 0;
    for (const sim::SiteTotals& site : totals.sites)
        bytes += site.traffic.dram_read_bytes + site.traffic.dram_write_bytes;
    return static_cast<double>(bytes);
}

}  // namespace

Trials::Trials(const AdviceContext& context, const sim::SimulationOptions& options)
    : context_(context),
      options_{.warm = options.warm,
               .threads = options.threads,
               .effort = std::min(options.effort, trial_effort),
               .head_effort = trial_head_effort,
               .limits = options.limits,
               // The caller may cancel from there.
               .progress =
                   [report = options.progress](double) {
                       if (report) report(1);
                   }},
      followed_others_(options.caches != nullptr),
      budget_(std::clamp(share_for_trials * context.totals.work, least_budget, most_budget)) {
    // The few need a simulation of the unchanged kernel too, which a cheap launch does not repay.
    if (budget_ > 3 * least_budget) few_sms_ = few_sms_for(context);
}

sim::Totals Trials::simulate(Trial trial, const FewSms* few) {
    sim::SimulationOptions options = options_;
    options.rewrite = trial.rewrite;
    options.most_work = most_work - spent_;
    options.spare_work = budget_ / 2;
    if (few != nullptr) {
        trial.launch.grid = few->grid;
        options.effort *= effort_on_few_sms;
    }
    sim::Totals totals =
        sim::simulate(trial.launch, few != nullptr ? few->card : context_.card, options);
    latest_cost_ = totals.work;
    spent_ += latest_cost_;
    return totals;
}

/// If the gain is in doubt, the unchanged launch is simulated on a sample of the same size, so that
/// the error of sampling cancels in the ratio. Another trial is worth more than that. So it is
/// if it found in L2 what earlier launches had left, as a trial does not.
double Trials::speedup_of(const sim::Totals& changed, double share_of_work) {
    const Seconds start = changed.timing.of(sim::Limiter::launch);
    const Seconds after = start + (changed.timing.time - start) / share_of_work;
    const double speedup = context_.totals.timing.time / after;
    if (!followed_others_ && (!is_in_doubt(speedup) || changed.exact)) return speedup;
    if (!baseline_ && (followed_others_ || spent_ + 2 * latest_cost_ <= budget_))
        baseline_ = simulate({context_.launch});
    return baseline_ ? baseline_->timing.time / after : speedup;
}

/// The few have all of L2 and DRAM to themselves, so those could be what limits the whole card.
double Trials::speedup_on_few_sms(const sim::Totals& before, const sim::Totals& changed) const {
    const sim::LaunchTime& whole = context_.totals.timing;
    const Seconds start = whole.of(sim::Limiter::launch);
    const double share = (changed.timing.time - start) / (before.timing.time - start);
    const double traffic = l2_traffic(changed) / std::max(1.0, l2_traffic(before));
    return whole.time / (start + std::max((whole.time - start) * share,
                                          time_outside_sms(context_.totals) * traffic));
}

std::optional<Trials::Outcome> Trials::outcome_of(const Remedy& remedy, bool is_within_sms) try {
    if (remedy.floor) return Outcome{&remedy, context_.totals.timing.time / *remedy.floor};
    const Trial trial = remedy.make();
    const FewSms* few = few_sms_ && is_within_sms && trial.launch.grid == context_.launch.grid
                            ? &*few_sms_
                            : nullptr;
    if (few != nullptr && !baseline_on_few_) baseline_on_few_ = simulate({context_.launch}, few);
    const sim::Totals& before =
        few != nullptr && baseline_on_few_ ? *baseline_on_few_ : context_.totals;
    sim::Totals after = simulate(trial, few);
    if (before.is_sass && !after.is_sass) return std::nullopt;
    if (trial.spared_buffers && !does_same_work(before, after, *trial.spared_buffers))
        return std::nullopt;
    const double speedup =
        few != nullptr ? speedup_on_few_sms(before, after) : speedup_of(after, trial.share_of_work);
    return Outcome{&remedy, speedup, trial.patch, std::move(after)};
} catch (const InputError&) {
    return std::nullopt;  // It does not compile, does not fit the card, or faults.
} catch (const sim::TooMuchWork&) {
    has_overrun_ = true;
    return std::nullopt;
}

bool Trials::can_try(const Remedy& remedy) const {
    return remedy.make && can_afford_one() && !(remedy.compiles && context_.is_short());
}

bool Trials::stays_within_sms(const Advice& advice) const {
    return !advice.sites.empty() && !reaches_caches(context_.site(advice.sites.front()).space);
}

/// Simpler remedies come first, so a later one has to be clearly better. `untried` becomes the
/// first that is not known to fail.
std::optional<Trials::Outcome> Trials::best_outcome(const Proposal& proposal,
                                                    const Remedy*& untried) {
    std::optional<Outcome> best;
    for (const Remedy& remedy : proposal.remedies) {
        if (best && (remedy.is_fallback || !remedy.make)) continue;
        if (!remedy.floor && (!can_try(remedy) || untried != nullptr)) {
            if (untried == nullptr) untried = &remedy;
            continue;
        }
        std::optional<Outcome> outcome = outcome_of(remedy, stays_within_sms(proposal.advice));
        if (!outcome && has_overrun_ && untried == nullptr) untried = &remedy;
        if (!outcome || (proposal.is_tuning && outcome->speedup < least_gain_from_tuning)) continue;
        if (!best || outcome->speedup > least_worthwhile_speedup * std::max(1.0, best->speedup))
            best = std::move(outcome);
        if (best->totals && best->totals->timing.limiter() == sim::Limiter::dram) break;
    }
    return best;
}

bool Trials::caches_absorb(const Advice& advice, const sim::Totals& after) const {
    return !advice.sites.empty() && context_.site(advice.sites.front()).space == Space::global &&
           context_.card.l2.size.value > 0 && after.timing.limiter() != sim::Limiter::latency &&
           dram_traffic(context_.totals) <= 1.1 * dram_traffic(after);
}

std::string Trials::why_little(const Advice& advice, const Outcome& outcome) const {
    const sim::Totals& after = outcome.totals ? *outcome.totals : context_.totals;
    const sim::Limiter limiter = after.timing.limiter();
    if (limiter == sim::Limiter::launch) return std::string(too_short);
    if (caches_absorb(advice, after))
        return "the caches absorb the waste, and DRAM moves the same bytes either way";
    return fmt::format("the kernel would {} be limited by {}",
                       limiter == context_.totals.timing.limiter() ? "still" : "then",
                       sim::description_of(limiter));
}

std::optional<Advice> Trials::check(const Proposal& proposal) {
    Advice advice = proposal.advice;
    const Remedy* untried = nullptr;
    const std::optional<Outcome> best = best_outcome(proposal, untried);
    if (!best) {
        if (proposal.is_tuning) return std::nullopt;
        if (untried == nullptr) {
            advice.fix = "none was found";
            advice.verdict = "the usual changes do not compile, or do not fit the card";
            advice.worthwhile = false;
            return advice;
        }
        advice.fix = untried->fix;
        if (context_.is_short()) {
            advice.verdict = fmt::format("little to gain: {}", too_short);
        } else if (untried->make) {
            advice.verdict = "its gain is not known, as it was not simulated";
        }
        advice.worthwhile = advice.verdict.empty();
        return advice;
    }
    if (best->speedup < proposal.least_speedup) return std::nullopt;
    advice.fix = best->remedy->fix;
    advice.is_bound = best->remedy->is_bound;
    advice.speedup = best->speedup;
    advice.time_after = context_.totals.timing.time / best->speedup;
    const bool is_in_caches =
        !proposal.is_tuning && best->totals && caches_absorb(advice, *best->totals);
    advice.worthwhile =
        best->speedup >= (is_in_caches ? least_speedup_in_caches : least_worthwhile_speedup);
    if (advice.worthwhile) {
        advice.patch = best->patch;
    } else if (best->speedup < 0.98) {
        advice.verdict = "nothing to gain: the change would cost more than it saves";
    } else {
        advice.verdict = "little to gain: " + why_little(advice, *best);
        if (best->speedup >= 1.05)
            advice.verdict += fmt::format(" ({} predicted)", wording::times(best->speedup));
    }
    return advice;
}

}  // namespace warpcost::analysis
