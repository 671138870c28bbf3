// Turns what a Machine has counted into Totals.

#include "sim/engine/summary.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/clock_reading.hpp"
#include "sim/engine/machine.hpp"

namespace warpcost::sim {
namespace {

Cycles stalls_at(SiteId site, std::span<const SmActivity* const> sms) {
    Cycles sum;
    for (const SmActivity* sm : sms)
        sum += site < sm->site_stalls.size() ? sm->site_stalls[site] : Cycles{};
    return sum;
}

/// A lock or an empty slot is compared with a constant, and an update with what was last read.
bool retries(const Op& swap, const Program& program) {
    if (swap.memory().spins) return true;
    if (swap.kind != Kind::atomic || swap.memory().atomic != AtomicKind::compare_and_swap ||
        !swap.evaluated || swap.inputs[1].is_constant)
        return false;
    const auto position = static_cast<std::size_t>(&swap - program.ops.data());
    return std::ranges::any_of(std::span(program.ops).subspan(position), [&](const Op& jump) {
        return jump.may_spin() && jump.taken() <= position;
    });
}

}  // namespace

Totals counts_in(Stats& stats, const SiteIndex& sites, const SmSetup& setup) {
    const Grid& grid = setup.grid;
    Totals totals{.extents = stats.extents(grid.launch), .occupancy = setup.occupancy};
    const std::vector<SiteSums>& sums = stats.sites();
    for (const auto& [key, id] : sites.sites()) {
        if (id >= sums.size() || sums[id].requests == 0) continue;
        const auto& [location, operation, space, buffer, width, is_remote] = key;
        const SiteSums::Costliest& worst = sums[id].costliest;
        const Op& op = grid.program.ops[grid.program.accesses[worst.access_id]];
        Site site{.location = location,
                  .buffer = buffer,
                  .space = space,
                  .operation = operation,
                  .width = width};
        site.add(sums[id]);
        totals.sites.push_back(SiteTotals{
            std::move(site),
            grid.describe(op, worst.access, worst.target, worst.issuer.block, worst.issuer.warp),
            retries(op, grid.program)});
    }
    for (std::size_t k = 0; k < stats.basic_block_counts.size(); ++k) {
        totals.ptx_warp_instructions +=
            stats.basic_block_counts[k] * grid.program.blocks[k].executed;
        totals.machine_instructions += static_cast<double>(stats.basic_block_counts[k]) *
                                       grid.program.blocks[k].all.instructions;
    }
    totals.basic_block_counts = stats.basic_block_counts;
    totals.ptx_warp_instructions += grid.final_exits();
    totals.steering_buffers = grid.memory.buffers_that(Memory::was_read);
    if (stats.requests_across_buffers > 0) {
        totals.warnings.push_back({"mixed_buffers",
                                   "some requests have lanes in different buffers; each is listed "
                                   "whole, under the buffer "
                                   "of its first lane"});
    }
    return totals;
}

Totals Machine::totals(bool repeats) {
    const Grid& grid = setup_.grid;
    for (const auto& context : contexts_) {
        if (context) context->bundles.enter_all(context->stats);
    }
    Stats& stats = context_of(0).stats;
    for (std::size_t worker = 1; worker < contexts_.size(); ++worker) {
        if (contexts_[worker]) stats.absorb(contexts_[worker]->stats);
    }
    traces_.enter_all(stats);
    std::vector<SiteId> order;
    for (const auto& [key, id] : sites_.sites()) order.push_back(id);
    const SampledEnd last = end();
    ClockReading reading{.end = last.simulated,
                         .basic_block_counts = stats.basic_block_counts,
                         .has_weighted_blocks = has_weighted_blocks_};
    for (const auto& sm : sms_) {
        if (!sm) continue;
        reading.sms.push_back(&sm->activity());
        reading.end = later(reading.end, sm->port().accepted());
    }
    memory_.settle(order, repeats, reading.end);
    reading.end += last.skipped;
    reading.memory = memory_.load();
    for (const Group& group : groups_)
        reading.gpc_link = later(reading.gpc_link, group.link.busy());
    for (const SiteId id : order) stats.traffic(id).add(memory_.log().sites[id]);

    Totals totals = counts_in(stats, sites_, setup_);
    const Count in_basic_blocks = totals.ptx_warp_instructions - grid.final_exits();
    totals.exact = !has_weighted_blocks_ && stats.simulated_instructions == in_basic_blocks;
    if (!totals.exact)
        totals.simulated_share = std::min(1.0, static_cast<double>(stats.simulated_instructions) /
                                                   static_cast<double>(in_basic_blocks));
    for (const SiteTotals& site : totals.sites)
        reading.dram_bytes +=
            static_cast<double>(site.traffic.dram_read_bytes + site.traffic.dram_write_bytes);
    totals.timing = time_of(reading, setup_);
    std::erase_if(order, [&](SiteId id) { return stats.sites()[id].requests == 0; });
    for (std::size_t k = 0; k < order.size(); ++k)
        totals.sites[k].stall_share =
            stalls_at(order[k], reading.sms) / totals.timing.stalls.total();
    return totals;
}

}  // namespace warpcost::sim
