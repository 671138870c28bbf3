#pragma once

#include <optional>

#include "analysis/advice/context.hpp"
#include "analysis/advice/few_sms.hpp"

namespace warpcost::analysis {

/// Simulates changes on small samples, which together take about as long as the launch did.
class Trials {
public:
    Trials(const AdviceContext& context, const sim::SimulationOptions& options);

    /// The proposal's best remedy and its gain. Nothing if that is not worth a mention.
    std::optional<Advice> check(const Proposal& proposal);

    bool can_afford_one() const { return !has_overrun_ && spent_ + latest_cost_ <= budget_; }

private:
    struct Outcome {
        const Remedy* remedy = nullptr;
        double speedup = 1;
        std::string patch;
        std::optional<sim::Totals> totals;
    };

    bool can_try(const Remedy& remedy) const;
    bool stays_within_sms(const Advice& advice) const;
    std::optional<Outcome> best_outcome(const Proposal& proposal, const Remedy*& untried);
    std::optional<Outcome> outcome_of(const Remedy& remedy, bool is_within_sms);
    sim::Totals simulate(Trial trial, const FewSms* few = nullptr);
    double speedup_on_few_sms(const sim::Totals& before, const sim::Totals& changed) const;
    double speedup_of(const sim::Totals& changed, double share_of_work);
    bool caches_absorb(const Advice& advice, const sim::Totals& after) const;
    std::string why_little(const Advice& advice, const Outcome& outcome) const;

    const AdviceContext& context_;
    sim::SimulationOptions options_;
    bool followed_others_;
    std::optional<sim::Totals> baseline_;
    std::optional<FewSms> few_sms_;
    std::optional<sim::Totals> baseline_on_few_;
    double budget_;
    double spent_ = 0;
    double latest_cost_ = 0;
    bool has_overrun_ = false;
};

}  // namespace warpcost::analysis
