// Turns what a Machine has counted into Totals.

#include "sim/engine/summary.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/machine.hpp"

namespace warpcost {
namespace {

void add_to(double& sum, Count count) { sum += static_cast<double>(count); }

void add_instructions(Demand& demand, const Program& program, const std::vector<Count>& counts) {
    constexpr std::array by_pipe{&Demand::alu_instructions,     &Demand::fma_instructions,
                                 &Demand::half_instructions,    &Demand::fp64_instructions,
                                 &Demand::special_instructions, &Demand::shuffle_instructions,
                                 &Demand::tensor_instructions};
    for (std::size_t k = 0; k < counts.size(); ++k) {
        const auto count = static_cast<double>(counts[k]);
        demand.instructions += count * program.blocks[k].machine_instructions;
        for (std::size_t pipe = 0; pipe < by_pipe.size(); ++pipe)
            demand.*by_pipe[pipe] += count * program.blocks[k].by_pipe[pipe];
    }
}

void add_site(Demand& demand, const SiteTotals& site) {
    const bool is_atomic =
        site.operation == Operation::atomic || site.operation == Operation::reduction;
    if (site.space == Space::constant)
        return add_to(demand.constant_replays,
                      site.cost.transactions - std::min(site.requests, site.cost.transactions));
    // The two sides of a cp.async are one instruction, whose data pass through the banks once.
    if (site.costliest.access.hint == CacheHint::cp_async)
        return add_to(demand.shared_wavefronts,
                      site.cost.transactions - site.cost.ideal_transactions);
    add_to(demand.memory_instructions, site.requests);
    if (site.space == Space::shared)
        return add_to(demand.shared_wavefronts, is_atomic ? 0 : site.cost.transactions);
    if (site.space == Space::texture) add_to(demand.texture_requests, site.requests);
    const CacheTraffic& traffic = site.traffic;
    add_to(demand.l1_data_wavefronts, site.cost.data_wavefronts);
    add_to(demand.l1_tag_wavefronts, traffic.tag_wavefronts);
    add_to(demand.l2_read_requests, traffic.l2_read_requests);
    add_to(demand.l2_read_sectors, traffic.l2_read_sectors);
    add_to(demand.l2_write_requests, traffic.l2_write_requests);
    add_to(demand.l2_write_sectors, traffic.l2_write_sectors);
    add_to(demand.l2_atomic_requests, traffic.l2_atomic_requests);
    add_to(demand.l2_atomic_sectors, traffic.l2_atomic_sectors);
    add_to(demand.l2_fabric_sectors, traffic.l2_fabric_sectors);
    add_to(demand.dram_read_bytes, traffic.dram_read_bytes);
    add_to(demand.dram_write_bytes, traffic.dram_write_bytes);
}

void add_memory_system(Demand& demand, const MemorySystem& memory) {
    const MemoryActivity& activity = memory.log().activity;
    add_to(demand.l2_partial_write_sectors, activity.partial_write_sectors);
    add_to(demand.l2_partial_write_requests, activity.partial_write_requests);
    add_to(demand.l2_fabric_reads, activity.fabric_reads);
    add_to(demand.l2_fabric_atomic_sectors, activity.fabric_atomic_sectors);
    add_to(demand.dram_line_reads, activity.dram_line_reads);
    add_to(demand.dram_line_writes, activity.dram_line_writes);
    add_to(demand.dram_read_opens, activity.dram_read_opens);
    add_to(demand.dram_write_opens, activity.dram_write_opens);
    add_to(demand.busiest_partition_bytes, memory.busiest_partition().value);
    add_to(demand.hot_slice_sectors, memory.hot_slice_sectors());
    add_to(demand.hot_float_passes, memory.hot_float_passes());
    const auto trips = static_cast<double>(std::max<Count>(1, memory.trips().all));
    demand.dram_trip_share = std::min(1.0, static_cast<double>(memory.trips().to_dram) / trips);
    demand.far_trip_share = std::min(1 - demand.dram_trip_share,
                                     static_cast<double>(memory.trips().to_far_half) / trips);
}

void add_blocks(Demand& demand, const std::vector<std::unique_ptr<Sm>>& sms) {
    BlockSums all;
    double busiest = 0;
    for (const auto& sm : sms) {
        if (!sm) continue;
        const BlockSums& sums = sm->sums();
        all.chains.add(sums.chains, 1);
        all.work += sums.work;
        all.longest_chain = std::max(all.longest_chain, sums.longest_chain);
        all.heaviest_work = std::max(all.heaviest_work, sums.heaviest_work);
        busiest = std::max(busiest, sums.work);
    }
    demand.chain_cycles = all.chains.cycles_in_sm();
    demand.chain_trips = all.chains.trips;
    demand.chain_spread = all.chains.spread;
    if (all.chains.length > 0)
        demand.longest_chain_ratio = all.longest_chain * demand.blocks / all.chains.length;

    // One wave stays where it was dealt. Later blocks go to whichever SM is free, and even out.
    const auto sm_count = static_cast<double>(sms.size());
    demand.busiest_sm_share = std::ceil(demand.blocks / sm_count) / demand.blocks;
    if (all.work == 0) return;
    const bool one_wave = demand.blocks <= sm_count * demand.blocks_per_sm;
    demand.busiest_sm_share = one_wave
                                  ? busiest / all.work
                                  : std::max(demand.busiest_sm_share, all.heaviest_work / all.work);
}

}  // namespace

Demand Machine::demand_of(const Ledger& ledger, const std::vector<SiteTotals>& sites) const {
    Demand demand;
    add_to(demand.blocks, setup_.grid.launch.grid.volume());
    add_to(demand.warps_per_block, setup_.occupancy.warps_per_block);
    add_to(demand.blocks_per_sm, setup_.occupancy.blocks_per_sm);
    add_to(demand.l1_miss_requests, ledger.l1_miss_requests);
    add_to(demand.l1_miss_sectors, ledger.l1_miss_sectors);
    add_to(demand.shared_atomic_wavefronts, ledger.events.shared_integer_passes);
    add_to(demand.shared_float_wavefronts, ledger.events.shared_float_passes);
    add_to(demand.l1_data_wavefronts, ledger.split_wavefronts);
    add_to(demand.shared_atomic_wavefronts, ledger.events.shared_float_rereads);
    add_to(demand.barrier_instructions, ledger.events.barriers);
    add_to(demand.warpgroup_products, ledger.events.warpgroup_products);
    add_to(demand.remote_sectors, ledger.events.remote_sectors);
    add_instructions(demand, setup_.grid.program, ledger.stretch_counts);
    for (const SiteTotals& site : sites) add_site(demand, site);
    add_memory_system(demand, memory_);
    add_blocks(demand, sms_);
    return demand;
}

Totals counts_in(Ledger& ledger, const SiteIndex& sites, const SmSetup& setup) {
    const Grid& grid = setup.grid;
    Totals totals{.extents = ledger.extents(grid.launch), .occupancy = setup.occupancy};
    const std::vector<SiteSums>& sums = ledger.sites();
    for (const auto& [key, id] : sites.sites()) {
        if (id >= sums.size() || sums[id].requests == 0) continue;
        const auto& [location, operation, space, buffer, width, is_remote] = key;
        const SiteSums::Costliest& worst = sums[id].costliest;
        const Op& step = grid.program.ops[grid.program.accesses[worst.access_id]];
        totals.sites.push_back(SiteTotals{location, buffer, space, operation, width,
                                          sums[id].requests, sums[id].cost, sums[id].traffic,
                                          grid.describe(step, worst.access, worst.target,
                                                        worst.issuer.block, worst.issuer.warp)});
    }
    for (std::size_t k = 0; k < ledger.stretch_counts.size(); ++k) {
        totals.ptx_warp_instructions += ledger.stretch_counts[k] * grid.program.blocks[k].executed;
    }
    totals.ptx_warp_instructions += grid.final_exits();
    totals.steering_buffers = grid.memory.buffers_that(Memory::was_read);
    if (ledger.events.requests_across_buffers > 0) {
        totals.warnings.push_back({"mixed_buffers",
                                   "some requests have lanes in different buffers; each is listed "
                                   "whole, under the buffer "
                                   "of its first lane"});
    }
    return totals;
}

Totals Machine::totals(bool repeats) {
    const Grid& grid = setup_.grid;
    for (const auto& bench : benches_) {
        if (bench) bench->bundles.enter_all(bench->ledger);
    }
    Ledger& ledger = bench_of(0).ledger;
    for (std::size_t worker = 1; worker < benches_.size(); ++worker) {
        if (benches_[worker]) ledger.absorb(benches_[worker]->ledger);
    }
    tapes_.enter_all(ledger);
    std::vector<SiteId> order;
    for (const auto& [key, id] : sites_.sites()) order.push_back(id);
    memory_.settle(order, repeats);
    for (const SiteId id : order) ledger.traffic(id).add(memory_.log().sites[id]);

    Totals totals = counts_in(ledger, sites_, setup_);
    const Count in_stretches = totals.ptx_warp_instructions - grid.final_exits();
    totals.exact = !has_weighted_blocks_ && ledger.simulated_instructions == in_stretches;
    if (!totals.exact)
        totals.simulated_share = std::min(1.0, static_cast<double>(ledger.simulated_instructions) /
                                                   static_cast<double>(in_stretches));
    totals.demand = demand_of(ledger, totals.sites);
    return totals;
}

}  // namespace warpcost
