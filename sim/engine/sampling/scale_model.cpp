#include "sim/engine/sampling/scale_model.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/dispatcher.hpp"

namespace warpcost::sim {
namespace {

constexpr Count usual_sms = 16;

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

}  // namespace

std::optional<ScaleModel> plan_scale_model(Planner& planner, const Card& card,
                                           unsigned blocks_per_sm) {
    const Grid& grid = planner.prober().grid();
    const Count blocks = grid.clusters().volume();
    const Count places = cluster_leaders(card, grid.cluster_size).size();
    const double usual_parts = static_cast<double>(card.sms) / usual_sms;
    if (usual_parts < 1.75 || blocks < 2 * usual_sms || card.l2.size == Bytes{} ||
        card.dram.plain_partitions != 0)
        return std::nullopt;
    for (const Count period :
         periods_to_try(grid.clusters(), places * blocks_per_sm, usual_parts)) {
        const Count run = (period * usual_sms + card.sms - 1) / card.sms;
        // L2's two partitions get the same number.
        const Count own_places = (places * run / period) & ~Count{1};
        if (own_places == 0) continue;
        Subgrid subgrid{(blocks * own_places + places - 1) / places, period, run};
        if (period == blocks) subgrid.run = subgrid.size;
        subgrid.offset = period / 2 / subgrid.run * subgrid.run;
        if (subgrid.offset + subgrid.run > period) continue;
        const Count wave = own_places * blocks_per_sm;
        SamplePlan plan = planner.plan(subgrid.size, wave);
        const std::optional<Sharing> sharing =
            measure_sharing(planner.prober(), subgrid, wave, plan, card);
        if (!sharing) continue;
        if (!sharing->fills_l2_early) plan.most_blocks = subgrid.size;
        const double parts = static_cast<double>(blocks) / static_cast<double>(subgrid.size);
        return ScaleModel{part_of(card, own_places * grid.cluster_size, parts, grid.cluster_size,
                                  subgrid.size <= wave),
                          subgrid, wave, plan, *sharing};
    }
    return std::nullopt;
}

bool has_hot_line(const ScaleModel& model, Seconds time) {
    constexpr double harmless = 0.2;
    const Timing& timing = model.card.timing;
    return later(timing.float_atomic_pass, timing.slice_read_sector * sectors_per_line) *
               model.sharing.hottest_line / model.card.clock >
           time * harmless;
}

}  // namespace warpcost::sim
