#include "analysis/advice/context.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/coalescing/footprint.hpp"
#include "sim/ir/decoded_kernel.hpp"

namespace warpcost::analysis {
namespace {

/// A row that starts on any float needs 1.22 times its sectors; a guard at an edge, far less.
constexpr double least_excess = 1.1;

/// Of all the launch's traffic. Waste in a site that hardly runs is not worth a reader's time.
constexpr double least_share_wasted = 0.02;

/// One figure for both ways of being costly: many transactions, or large ones.
double weight_of(Count transactions, Count bytes) {
    return static_cast<double>(transactions * sector_bytes + bytes);
}

double actual_weight(const RequestCost& cost) { return weight_of(cost.transactions, cost.bytes); }
double ideal_weight(const RequestCost& cost) {
    return weight_of(cost.ideal_transactions, cost.ideal_bytes);
}
double wasted_weight(const RequestCost& cost) { return actual_weight(cost) - ideal_weight(cost); }

/// Groups of lanes each load one word, and L1 keeps the rest of its sector for their next loads, as
/// in a matrix product in blocks of 16x16. A new layout gains nothing there.
bool is_few_broadcasts(const AdviceContext& context, const sim::SiteTotals& site) {
    constexpr Count fewest_lanes_for_word = 8;
    const RequestCost worst = context.cost_of(site.costliest.access);
    return site.space == Space::global && site.operation == Operation::load &&
           worst.requested_bytes >= fewest_lanes_for_word * worst.useful_bytes &&
           context.card.l2.size > Bytes{} && 2 * site.l2_bytes().value <= site.cost.bytes;
}

}  // namespace

bool is_busy_unit(sim::Limiter limiter) {
    using enum sim::Limiter;
    return limiter != latency && limiter != block_launch && limiter != launch;
}

bool is_beyond_sms(sim::Limiter limiter) {
    using enum sim::Limiter;
    return limiter == dram || limiter == l2_bandwidth || limiter == l2_fabric ||
           limiter == atomics || limiter == translation;
}

double excess_of(const RequestCost& cost) {
    if (cost.ideal_transactions == 0) return 1;
    return std::max(
        static_cast<double>(cost.transactions) / static_cast<double>(cost.ideal_transactions),
        Bytes(cost.bytes) / Bytes(cost.ideal_bytes));
}

AdviceContext::AdviceContext(const sim::Totals& simulated, const sim::Launch& launched,
                             const arch::Card& on_card, const sim::ExecutionLimits& limits)
    : totals(simulated),
      launch(launched),
      card(on_card),
      coalescer(card, launch.l1),
      limits_(limits),
      sites_(totals.sites) {
    double all = 0;
    for (const sim::SiteTotals& each : totals.sites) all += actual_weight(each.cost);
    for (std::size_t number = 0; number < totals.sites.size(); ++number) {
        const RequestCost& cost = site(number).cost;
        if (is_made_by_engine(site(number).costliest.access.hint)) continue;
        if (excess_of(cost) >= least_excess && wasted_weight(cost) >= least_share_wasted * all &&
            !is_few_broadcasts(*this, site(number))) {
            unexplained_.push_back(number);
        }
    }
    std::ranges::stable_sort(unexplained_, std::greater{},
                             [&](std::size_t number) { return wasted_weight(site(number).cost); });
    for (const std::size_t number : unexplained_) choose_typical_request(number);
}

void AdviceContext::choose_typical_request(std::size_t number) {
    sim::TracedAccess& chosen = sites_[number].costliest;
    double most_wasted = 0;
    for (const InstructionShape* shape : shapes_of({number})) {
        for (const SampledRequest& request : shape->samples()) {
            const double wasted = wasted_weight(cost_of(request.access));
            if (wasted <= most_wasted) continue;
            most_wasted = wasted;
            chosen.access = request.access;
        }
    }
}

RequestCost AdviceContext::cost_of(const WarpAccess& access) const {
    sim::Coalesced coalesced;
    coalescer.coalesce(access, coalesced);
    return coalesced.cost;
}

SiteNumbers AdviceContext::unexplained(
    Space space, const std::function<bool(const sim::SiteTotals&)>& test) const {
    SiteNumbers found = unexplained_;
    std::erase_if(found, [&](std::size_t number) {
        return site(number).space != space || (test && !test(site(number)));
    });
    return found;
}

SiteNumbers AdviceContext::sites_in(Space space) const {
    SiteNumbers found(totals.sites.size());
    std::iota(found.begin(), found.end(), 0);
    std::erase_if(found, [&](std::size_t number) {
        // What is advised of a warp's accesses does not hold for a copy engine's.
        return site(number).space != space || is_made_by_engine(site(number).costliest.access.hint);
    });
    return found;
}

SiteNumbers AdviceContext::sites_sharing_buffers(const SiteNumbers& like) const {
    SiteNumbers found = sites_in(site(like.front()).space);
    std::erase_if(found, [&](std::size_t number) {
        return std::ranges::none_of(
            like, [&](std::size_t other) { return site(other).buffer == site(number).buffer; });
    });
    return found;
}

SiteNumbers AdviceContext::local_sites(bool are_spills) const {
    SiteNumbers found = sites_in(Space::local);
    std::erase_if(found, [&](std::size_t number) {
        return (site(number).buffer == sim::spills_name) != are_spills;
    });
    return busiest_first(found);
}

SiteNumbers AdviceContext::busiest_first(SiteNumbers sites) const {
    std::ranges::stable_sort(sites, std::greater{},
                             [&](std::size_t number) { return site(number).cost.transactions; });
    return sites;
}

Count AdviceContext::requests() const {
    Count all = 0;
    for (const sim::SiteTotals& each : sites_) all += each.requests;
    return all;
}

double AdviceContext::share_of_requests(const SiteNumbers& sites) const {
    Count theirs = 0;
    for (const std::size_t number : sites) theirs += site(number).requests;
    return theirs == 0 ? 0 : static_cast<double>(theirs) / static_cast<double>(requests());
}

double AdviceContext::waves() const {
    return static_cast<double>(launch.grid.volume()) / static_cast<double>(blocks_in_wave());
}

Bytes AdviceContext::largest_shared_array() const {
    constexpr Bytes most_static{48 << 10};
    return std::min(most_static, card.limits.shared_per_block);
}

bool AdviceContext::is_written_for_threads() const {
    return (launch.machine_code || launch.ptx_cause != PtxCause::formula) &&
           std::ranges::none_of(sites_, [](const sim::SiteTotals& each) {
               return each.location.file.ends_with(".py");
           });
}

bool AdviceContext::chases_pointers() const {
    bool loads = false;
    for (const sim::SiteTotals& each : sites_) {
        if (each.space != Space::global || each.operation != Operation::load) continue;
        loads = true;
        if (std::ranges::none_of(totals.steering_buffers, [&](std::size_t index) {
                return launch.buffers[index].name == each.buffer;
            }))
            return false;
    }
    return loads;
}

Seconds AdviceContext::floor_of(bool (*stays)(sim::Limiter)) const {
    Seconds longest;
    for (const sim::Limit& limit : totals.timing.limits) {
        if (stays(limit.limiter)) longest = std::max(longest, limit.time);
    }
    return totals.timing.of(sim::Limiter::launch) + longest;
}

bool AdviceContext::has_room_to_gain(bool (*stays)(sim::Limiter)) const {
    return totals.timing.time / floor_of(stays) >= least_room_to_gain;
}

const PtxAccesses& AdviceContext::ptx_accesses() {
    if (!ptx_accesses_) {
        launch.require_ptx("a change is tried on PTX");
        ptx_accesses_ = ptx_accesses_of(launch);
    }
    return *ptx_accesses_;
}

PtxAccesses AdviceContext::ptx_accesses_of(const sim::Launch& changed) const {
    return trace_ptx(changed, changed.grid.index_of(inner_block(changed.grid)),
                     {.sm_count = card.sms, .limits = limits_});
}

std::set<int> AdviceContext::ptx_lines_of(const SiteNumbers& sites) {
    std::set<int> lines;
    for (const auto& entry : ptx_accesses()) {
        const sim::TracedAccess& traced = entry.second.first;
        const auto is_its_site = [&](std::size_t number) {
            const sim::SiteTotals& each = site(number);
            const Operation operation = traced.access.operation;
            // ptxas joins accesses to shared memory across lines.
            return each.space == traced.access.space && each.buffer == traced.buffer &&
                   (each.space == Space::shared || each.location == traced.location) &&
                   (each.operation == operation ||
                    (sim::is_atomic(each.operation) && sim::is_atomic(operation)));
        };
        if (std::ranges::any_of(sites, is_its_site)) lines.insert(entry.first);
    }
    return lines;
}

std::vector<const InstructionShape*> AdviceContext::shapes_of(const SiteNumbers& sites) {
    if (!shapes_)
        shapes_ = find_shapes(totals, launch, totals.sites[sites.front()],
                              {.sm_count = card.sms, .limits = limits_});
    std::vector<const InstructionShape*> found;
    for (const std::size_t number : sites) {
        for (const InstructionShape& shape : *shapes_) {
            if (shape.site == number) found.push_back(&shape);
        }
    }
    return found;
}

template <class Weigh>
double AdviceContext::sum_over_samples(const SiteNumbers& sites, const sim::AccessRewrite& rewrite,
                                       Weigh weigh) {
    double total = 0;
    for (const std::size_t number : sites) {
        double sum = 0;
        double samples = 0;
        for (const InstructionShape* shape : shapes_of({number})) {
            for (SampledRequest request : shape->samples()) {
                rewrite(shape->instruction, request.block, request.warp, request.access);
                sum += weigh(cost_of(request.access));
                ++samples;
            }
        }
        if (samples > 0) total += sum / samples * static_cast<double>(site(number).requests);
    }
    return total;
}

double AdviceContext::burden(const SiteNumbers& sites, const sim::AccessRewrite& rewrite) {
    return sum_over_samples(sites, rewrite, actual_weight);
}

double AdviceContext::ideal_burden(const SiteNumbers& sites) {
    return sum_over_samples(sites, {}, ideal_weight);
}

double AdviceContext::pressure(sim::Limiter limiter) const {
    return totals.timing.of(limiter) / totals.timing.time;
}

void AdviceContext::propose(Proposal proposal) {
    std::erase_if(proposal.remedies, [](const Remedy& remedy) { return remedy.fix.empty(); });
    if (proposal.remedies.empty()) return;
    Advice& advice = proposal.advice;
    if (!advice.sites.empty()) {
        advice.location = site(advice.sites.front()).location;
        advice.buffer = site(advice.sites.front()).buffer;
    } else if (!sites_.empty()) {
        advice.location =
            std::ranges::max_element(sites_, {}, &sim::SiteTotals::requests)->location;
    }
    for (const std::size_t number : advice.sites) std::erase(unexplained_, number);
    proposals_.push_back(std::move(proposal));
}

std::vector<Proposal> AdviceContext::take_proposals() {
    std::ranges::stable_sort(proposals_, std::greater{}, [&](const Proposal& proposal) {
        double weight = 0;
        for (const std::size_t number : proposal.advice.sites) {
            const sim::SiteTotals& each = site(number);
            weight += weight_of(each.cost.transactions + each.requests,
                                reaches_caches(each.space) ? each.cost.bytes : 0);
        }
        return weight;
    });
    return std::exchange(proposals_, {});
}

void AdviceContext::propose_tuning(Advice advice, std::vector<Remedy> remedies) {
    propose({.advice = std::move(advice), .remedies = std::move(remedies), .is_tuning = true});
}

}  // namespace warpcost::analysis
