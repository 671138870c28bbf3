#include "sim/timing/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/address.hpp"

namespace warpcost {
namespace {

/// A unit that work queues for.
struct Unit {
    Limiter limiter = Limiter::dram;
    Cycles busy;
    Cycles waits;  ///< Along one chain of blocks, if the unit were busy half of the time.
};

Cycles dram_cycles(const Demand& d, const Card& card) {
    const Timing& t = card.timing;
    const double moved = d.dram_read_bytes + d.dram_write_bytes;
    const double partial = card.l2.size == Bytes{} ? d.l2_partial_write_sectors : 0;
    const double dense = (d.dram_read_bytes + d.dram_write_bytes / t.dram_write_efficiency +
                          partial * t.dram_partial_cost) /
                         t.dram_efficiency;
    const double sparse = (d.dram_line_reads + d.dram_line_writes) * t.dram_line_cost +
                          d.dram_read_opens * t.dram_open_cost +
                          d.dram_write_opens * t.dram_write_open_cost;
    const double camping =
        moved > 0 ? std::max(1.0, d.busiest_partition_bytes * card.dram.plain_partitions / moved)
                  : 1;
    return Seconds(std::max(dense, sparse) * camping / card.dram.peak.value) * card.clock;
}

Cycles arithmetic_cycles(const Demand& d, const Timing& t) {
    return std::max(
        {Cycles(d.alu_instructions / t.alu_rate),
         Cycles(d.fma_instructions / t.fma_rate + d.half_instructions / t.half_rate),
         Cycles(d.fp64_instructions / t.fp64_rate), Cycles(d.special_instructions / t.special_rate),
         Cycles(d.tensor_instructions / t.tensor_rate), d.constant_replays * t.constant_pass});
}

/// Shared memory and L1 are one array, so their passes add up. The larger part gives the name.
Unit data_stage(const Demand& d, const Timing& t) {
    const Cycles l1 = d.l1_data_wavefronts * t.l1_wavefront +
                      d.l2_write_requests * t.l1_write_request +
                      d.texture_requests * t.texture_request;
    const Cycles shared = (d.shared_wavefronts + d.shared_atomic_wavefronts +
                           d.shuffle_instructions + d.barrier_instructions) *
                              t.shared_wavefront +
                          d.shared_float_wavefronts * t.shared_float_wavefront;
    return {shared > l1 ? Limiter::shared_memory : Limiter::l1_data,
            std::max(l1 + shared,
                     (d.memory_instructions + d.shuffle_instructions) * t.memory_instruction)};
}

Unit l2_unit(const Demand& d, const Card& card) {
    const Timing& t = card.timing;
    const Cycles requests = d.l2_read_requests * t.l2_read_request +
                            d.l2_write_requests * t.l2_write_request +
                            d.l2_atomic_requests * t.l2_atomic_request;
    const Cycles sectors = d.l2_read_sectors * t.l2_read_sector +
                           d.l2_write_sectors * t.l2_write_sector +
                           d.l2_atomic_sectors * t.l2_atomic_sector;
    // Tags and data are stages of one pipe, which overlap, but not perfectly.
    const Cycles both(std::cbrt(std::pow(requests.value, 3) + std::pow(sectors.value, 3)));
    return {requests > sectors ? Limiter::l2_requests : Limiter::l2_bandwidth, both / card.sms};
}

Cycles port_cycles(const Demand& d, const Timing& t) {
    const Cycles outward = d.l1_miss_requests * t.port_read_request +
                           (d.l2_write_requests + d.l2_atomic_requests) * t.port_write_request +
                           (d.l2_write_sectors + d.l2_atomic_sectors) * t.port_write_sector;
    return std::max(outward, d.l1_miss_sectors * t.port_read_sector);
}

/// Near 1 if each phase of a block is one trip, after which all its warps want the same unit. Warps
/// that make many trips between barriers drift apart, and phases without a trip have nothing to
/// hide.
double burstiness(const Demand& d) {
    const double trips = d.chain_trips / d.blocks;
    const double phases = 1 + d.barrier_instructions / (d.blocks * d.warps_per_block);
    return std::min(trips, phases) / std::max(trips, 1.0) *
           std::sqrt(std::min(1.0, trips / phases)) * (1 - 1 / d.warps_per_block);
}

/// The units inside the busiest SM, which holds `warps` at once.
std::vector<Unit> units_of_sm(const Demand& d, const Card& card, double warps) {
    const Timing& t = card.timing;
    const auto unit = [&](Limiter limiter, Cycles all_sms, double servers) {
        const Cycles busy = all_sms * d.busiest_sm_share;
        const double rivals = std::max(1.0, warps / servers);
        return Unit{limiter, busy, busy * (t.sm_queue * (rivals - 1) / (rivals * rivals))};
    };
    const Unit data = data_stage(d, t);
    const double schedulers = card.limits.register_partitions;
    return {unit(Limiter::sm_link, port_cycles(d, t), 1),
            unit(data.limiter, data.busy, 1),
            unit(Limiter::l1_tags, d.l1_tag_wavefronts * t.l1_wavefront, 1),
            unit(Limiter::barriers, d.barrier_instructions * t.barrier_instruction, 1),
            unit(Limiter::issue, Cycles(d.instructions / t.issue_rate), schedulers),
            unit(Limiter::arithmetic, arithmetic_cycles(d, t), schedulers)};
}

/// The time T at which the chain, with its waits at each unit's load busy / T, takes T.
Cycles settle_queues(Cycles chain, const std::vector<Unit>& units) {
    const auto with_waits = [&](Cycles time) {
        Cycles total = chain;
        for (const Unit& unit : units) total += unit.waits * (unit.busy / (time - unit.busy));
        return total;
    };
    Cycles low = std::max(chain, std::ranges::max(units, {}, &Unit::busy).busy) + Cycles(1e-3);
    Cycles high = 2 * low;
    for (const Unit& unit : units) high += unit.waits;
    constexpr int halvings = 48;
    for (int k = 0; k < halvings; ++k) {
        const Cycles middle = (low + high) / 2;
        (with_waits(middle) > middle ? low : high) = middle;
    }
    return high;
}

}  // namespace

TimeEstimate estimate_time(const Demand& d, const Card& card) {
    const Timing& t = card.timing;
    const double resident = std::min(d.blocks_per_sm, std::ceil(d.blocks / card.sms));
    const double waves = std::ceil(d.blocks / (resident * card.sms));
    std::vector<Unit> units = units_of_sm(d, card, resident * d.warps_per_block);

    const Cycles trip = t.l2_latency + d.far_trip_share * (t.far_l2_latency - t.l2_latency) +
                        d.dram_trip_share * (t.dram_latency - t.l2_latency);
    const Cycles mean_chain = (Cycles(d.chain_cycles * t.instruction_latency) +
                               (d.chain_trips + d.chain_spread * t.latency_spread) * trip) /
                              d.blocks;
    const Cycles bursts = std::ranges::max(units, {}, &Unit::busy).busy *
                          std::min(1.0, t.burst * burstiness(d) / resident);
    const Cycles chain = std::max(waves * mean_chain + (waves - 1) * t.block_turnaround,
                                  d.longest_chain_ratio * mean_chain) +
                         bursts;
    const double trips = d.chain_trips / d.blocks * waves;

    const Unit l2 = l2_unit(d, card);
    units.push_back({l2.limiter, l2.busy, trips * t.l2_queue});
    units.push_back(
        {Limiter::dram, dram_cycles(d, card), trips * d.dram_trip_share * t.dram_queue});
    units.push_back({Limiter::atomics, std::max(d.hot_slice_sectors * t.slice_sector,
                                                d.hot_float_passes * t.float_atomic_pass)});
    units.push_back({Limiter::block_launch, d.blocks * t.block_interval});

    // Nothing overlaps the first trip.
    const Cycles ramp = std::min(1.0, trips) * trip;
    const Seconds fixed = d.warm > 0 ? t.warm_launch_cost : t.launch_cost;
    TimeEstimate estimate{
        fixed + (ramp + settle_queues(chain - std::min(chain, ramp), units)) / card.clock,
        {{Limiter::launch, fixed}, {Limiter::latency, (chain - bursts) / card.clock}},
        1 - 1 / (d.busiest_sm_share * card.sms)};
    for (const Unit& unit : units) {
        if (unit.busy > Cycles{}) estimate.limits.push_back({unit.limiter, unit.busy / card.clock});
    }
    std::ranges::stable_sort(estimate.limits, std::greater{}, &Limit::time);
    return estimate;
}

}  // namespace warpcost
