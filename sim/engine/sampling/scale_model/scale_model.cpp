#include "sim/engine/sampling/scale_model/scale_model.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/dispatcher.hpp"

namespace warpcost::sim {
namespace {

constexpr Count usual_sms = 16;

bool is_worth_scaling(const Card& card, Count blocks, Count sms) {
    return 4 * Count{card.sms} >= 7 * sms && blocks >= 2 * sms;
}

/// `sms` of the card's SMs, and one in `parts` of everything beyond them.
Card part_of(const Card& whole, unsigned sms, double parts, unsigned cluster_size,
             bool is_one_wave) {
    Card card = whole;
    Timing& timing = card.timing;
    card.sms = sms;
    card.l2.sms_per_group = std::min(whole.l2.sms_per_group, sms / 2);
    // Only while there are blocks to deal can the larger GPCs take fewer for each of their SMs.
    const std::vector<SmGroup> gpcs = groups_of(whole, cluster_size);
    const double crowding = is_one_wave ? static_cast<double>(gpcs.front().end) / whole.sms
                                        : 1 / static_cast<double>(gpcs.size());
    const double groups = static_cast<double>(groups_of(card, cluster_size).size()) * crowding;
    timing.gpc_read_flit = timing.gpc_read_flit * (parts * groups);
    timing.gpc_write_flit = timing.gpc_write_flit * (parts * groups);
    timing.block_interval = timing.block_interval * parts;

    const double all_slices = SliceMap(whole).slices();
    const double slices = std::max(1.0, std::round(all_slices / parts));
    card.l2.slice_size = Bytes(static_cast<Count>(static_cast<double>(whole.l2.size.value) / parts /
                                                  slices / whole.l2.partitions));
    card.l2.size = card.l2.slice_size * (static_cast<Count>(slices) * whole.l2.partitions);
    card.dram.peak = whole.dram.peak / parts;
    card.tlb.miss = whole.tlb.miss * parts;
    for (Cycles* in_slice :
         {&timing.slice_request, &timing.slice_read_sector, &timing.slice_write_flit,
          &timing.partition_flit, &timing.slice_atomic_sector, &timing.float_atomic_pass})
        *in_slice = *in_slice * (parts * slices / all_slices);
    for (unsigned* room : {&timing.waiting_writes, &timing.waiting_atomics})
        *room = std::max(1L, std::lround(*room * all_slices / parts / slices));
    return card;
}

/// The best are those after which the grid's pattern repeats, as reuse then has the same distance
/// in the model as on the card. A flat grid mostly hides rows, whose length divides its own.
std::vector<Count> periods_to_try(Dim3 grid, Count wave, double parts) {
    const Count blocks = grid.volume();
    std::vector<Count> periods;
    for (const Count period : {Count{grid.x} * grid.y, Count{grid.x}}) {
        if (period < blocks && static_cast<double>(period) >= 0.95 * parts)
            periods.push_back(period);
    }
    if (periods.empty()) {
        for (Count period = std::min(2 * wave, blocks - 1); 2 * period >= wave; --period) {
            if (period != 0 && blocks % period == 0) {
                periods.push_back(period);
                break;
            }
        }
    }
    periods.push_back(blocks);
    // Short runs part neighbours that would share a GPC.
    std::stable_partition(periods.begin(), periods.end(),
                          [&](Count period) { return static_cast<double>(period) >= 7.5 * parts; });
    periods.erase(std::unique(periods.begin(), periods.end()), periods.end());
    return periods;
}

/// Some of the blocks, and the places for clusters that they run on.
struct Candidate {
    Subgrid subgrid;
    Count places = 0;
};

class ScalePlanner {
public:
    ScalePlanner(Planner& planner, const Card& card, unsigned blocks_per_sm)
        : planner_(planner),
          prober_(planner.prober()),
          card_(card),
          blocks_per_sm_(blocks_per_sm),
          blocks_(planner.blocks()),
          places_(cluster_leaders(card, prober_.grid().cluster_size).size()) {}

    std::optional<ScaleModel> plan() {
        const double most_spent = prober_.spent() + planner_.budget() / 2;
        for (const Count sms : sizes_to_try()) {
            for (const Candidate& candidate : candidates_for(sms)) {
                if (std::optional<ScaleModel> model = try_out(candidate, sms)) return model;
                if (prober_.spent() > most_spent && sms == usual_sms) return std::nullopt;
            }
        }
        return std::nullopt;
    }

private:
    /// More SMs are closer to the card, except that they share tiles too well. Fewer cost less
    /// accuracy than skipped iterations do, as long as they ask little of L2.
    std::vector<Count> sizes_to_try() {
        constexpr Count fewest_sms = 4;
        constexpr double most_pressure_outside = 0.75;
        const BlockWork& block = planner_.mean_block();
        const double blocks_on_sm = static_cast<double>(blocks_) / card_.sms;
        if (planner_.can_spare(blocks_on_sm * 2 * usual_sms) &&
            is_worth_scaling(card_, blocks_, 2 * usual_sms) && !shares_tiles())
            return {2 * usual_sms, usual_sms};
        std::vector<Count> sizes{usual_sms};
        const Cycles in_sm(block.instructions / card_.timing.issue_rate);
        const Cycles outside = card_.timing.gpc_read_flit * card_.l2.sms_per_group * block.sectors;
        if (outside > in_sm * most_pressure_outside) return sizes;
        // Of many waves, a few are enough.
        const double work_of_sm = block.whole * std::min(blocks_on_sm, 4.0 * blocks_per_sm_);
        const auto is_too_much = [&](Count sms) {
            // The reads of a few SMs seldom merge, so shared tiles are worth more of them.
            const double budgets = work_of_sm * static_cast<double>(sms) / planner_.budget();
            return budgets > 2 && (budgets > 4 || !shares_tiles());
        };
        while (sizes.front() > fewest_sms && is_too_much(sizes.front()))
            sizes.insert(sizes.begin(), sizes.front() / 2);
        return sizes;
    }

    bool shares_tiles() {
        if (!shares_tiles_) shares_tiles_ = blocks_share_tiles(prober_);
        return *shares_tiles_;
    }

    Count blocks_for(Count own_places) const {
        return (blocks_ * own_places + places_ - 1) / places_;
    }

    std::vector<Candidate> candidates_for(Count sms) {
        // L2's two partitions get the same number.
        const Count wanted = std::max<Count>(2, (places_ * sms / card_.sms + 1) & ~Count{1});
        const Count wave = places_ * blocks_per_sm_;
        std::vector<Candidate> candidates;
        // After the first wave, a GPC gets a few neighbours from here and there, and only those
        // can share a read. So the model's blocks are chosen in the same way.
        if (sms == usual_sms && blocks_ > wave && shares_tiles()) {
            constexpr Count run = 6;
            const Count size = blocks_for(wanted);
            const Count period = blocks_ / ((size + run - 1) / run);
            if (period >= run) candidates.push_back({{size, period, run, 0, true}, wanted});
        }
        const double parts = static_cast<double>(card_.sms) / static_cast<double>(sms);
        for (const Count period : periods_to_try(prober_.grid().clusters(), wave, parts)) {
            const Count run = (period * wanted + places_ - 1) / places_;
            const Count own_places = (places_ * run / period) & ~Count{1};
            if (own_places >= places_) continue;
            Subgrid subgrid{blocks_for(own_places), period, run};
            if (period == blocks_) subgrid.run = subgrid.size;
            subgrid.offset = period / 2 / subgrid.run * subgrid.run;
            if (subgrid.offset + subgrid.run <= period) candidates.push_back({subgrid, own_places});
        }
        return candidates;
    }

    std::optional<ScaleModel> try_out(const Candidate& candidate, Count sms) {
        const auto& [subgrid, places] = candidate;
        const Count wave = places * blocks_per_sm_;
        SamplePlan plan = planner_.plan(subgrid.size, wave, sms < usual_sms ? 2 : 1);
        SamplePlan probed = plan;
        if (plan.loops.interval == 0) probed.loops = planner_.loops_to_probe(subgrid.size);
        const std::optional<Sharing> sharing =
            measure_sharing(prober_, subgrid, wave, probed, card_);
        if (!sharing) return std::nullopt;
        if (!sharing->fills_l2_early) plan.most_blocks = subgrid.size;
        const double parts = static_cast<double>(blocks_) / static_cast<double>(subgrid.size);
        const unsigned cluster_size = prober_.grid().cluster_size;
        return ScaleModel{
            part_of(card_, places * cluster_size, parts, cluster_size, subgrid.size <= wave),
            subgrid,
            wave,
            plan,
            *sharing,
            probed.loops};
    }

    Planner& planner_;
    Prober& prober_;
    const Card& card_;
    unsigned blocks_per_sm_;
    Count blocks_;
    Count places_;
    std::optional<bool> shares_tiles_;
};

}  // namespace

std::optional<ScaleModel> plan_scale_model(Planner& planner, const Card& card,
                                           unsigned blocks_per_sm) {
    if (!is_worth_scaling(card, planner.blocks(), usual_sms) || card.l2.size == Bytes{} ||
        card.dram.plain_partitions != 0)
        return std::nullopt;
    return ScalePlanner(planner, card, blocks_per_sm).plan();
}

bool hangs_on_merged_reads(const Totals& totals) {
    constexpr double least_unmerged = 0.5;
    Count missed = 0;
    Count read = 0;
    for (const SiteTotals& site : totals.sites) {
        if (site.space != Space::global || site.operation != Operation::load) continue;
        missed += site.cost.sectors - std::min(site.cost.sectors, site.traffic.l1_hit_sectors);
        read += site.traffic.l2_read_sectors;
    }
    const Limiter limiter = totals.timing.limiter();
    return (limiter == Limiter::gpc_link || limiter == Limiter::l2_bandwidth ||
            limiter == Limiter::l2_requests) &&
           static_cast<double>(read) < least_unmerged * static_cast<double>(missed);
}

bool has_hot_line(const ScaleModel& model, Seconds time) {
    constexpr double harmless = 0.2;
    const Timing& timing = model.card.timing;
    return later(timing.float_atomic_pass, timing.slice_read_sector * sectors_per_line) *
               model.sharing.hottest_line / model.card.clock >
           time * harmless;
}

}  // namespace warpcost::sim
