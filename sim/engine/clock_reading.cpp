#include "sim/engine/clock_reading.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/sm/sub_core.hpp"

namespace warpcost::sim {
namespace {

bool uses_wgmma(const Program& program) {
    return std::ranges::count(program.ops, Kind::start_product, &Op::kind) > 0;
}

class ClockReader {
public:
    ClockReader(const ClockReading& reading, const SmSetup& setup)
        : reading_(reading),
          setup_(setup),
          card_(setup.card),
          blocks_(static_cast<double>(setup.subgrid.size * setup.grid.cluster_size)) {
        for (const SmActivity* sm : reading.sms) {
            for (std::size_t k = 0; k < stall_count; ++k) stalls_.cycles[k] += sm->stalls.cycles[k];
            global_ = {global_.unloaded + sm->global.unloaded, global_.loaded + sm->global.loaded};
            shared_ = {shared_.unloaded + sm->shared.unloaded, shared_.loaded + sm->shared.loaded};
        }
        add_instructions();
    }

    LaunchTime read() {
        add_units_of_sms();
        const MemoryLoad& memory = reading_.memory;
        busy_.insert(busy_.end(), {{Limiter::dram, memory.dram},
                                   {Limiter::translation, memory.translation},
                                   {Limiter::l2_requests, memory.tags},
                                   {Limiter::l2_bandwidth, memory.data},
                                   {Limiter::l2_fabric, memory.link},
                                   {Limiter::atomics, memory.atomics},
                                   {Limiter::gpc_link, reading_.gpc_link},
                                   {Limiter::block_launch, card_.timing.block_interval * blocks_}});
        // A sample can end sooner than the work that it stands for could be done.
        const Cycles end =
            std::max({reading_.end, floor_, memory.dram, memory.l2, memory.atomics,
                      memory.translation, card_.timing.block_interval * (blocks_ - 1), Cycles(1)});
        busy_.emplace_back(Limiter::latency, end * unqueued_share());
        split_waits_for_issue(end);

        const Seconds fixed =
            setup_.is_warm ? card_.timing.warm_launch_cost : card_.timing.launch_cost;
        const double clock_share = clock_share_at(tensor_ / card_.sms / end);
        const Hertz clock =
            card_.clock *
            (uses_wgmma(setup_.grid.program) ? clock_share / card_.timing.warpgroup_clock : 1);
        LaunchTime timing{.time = fixed + std::max(end / clock, memory.dram / card_.clock),
                          .limits = {{Limiter::launch, fixed}},
                          .stalls = stalls_,
                          .clock_share = clock_share,
                          .tensor_products = products_,
                          .round_trips = sum(&SmActivity::round_trips) / blocks_ /
                                         setup_.occupancy.warps_per_block};
        for (const auto& [limiter, busy] : busy_) {
            if (busy > Cycles{}) timing.limits.push_back({limiter, std::min(busy, end) / clock});
        }
        timing.sort_limits();

        const Cycles whole = timing.time * clock;
        const auto of_sms = [&](Cycles all) { return all / card_.sms / whole; };
        timing.utilisation = {
            .dram = reading_.dram_bytes / card_.dram.peak.value / timing.time.value,
            .l2 = memory.l2 / whole,
            .l1 = of_sms(later(in_banks(sum(&SmActivity::l1_data), sum(&SmActivity::shared_data)),
                               later(sum(&SmActivity::tags), sum(&SmActivity::port)))),
            .sm = of_sms(later(std::min(stalls_[Stall::selected] / card_.timing.issue_rate, issue_),
                               arithmetic_)),
            .tensor = of_sms(tensor_)};
        return timing;
    }

private:
    template <class T>
    T sum(T SmActivity::*member) const {
        T all{};
        for (const SmActivity* sm : reading_.sms) all += sm->*member;
        return all;
    }

    /// The wavefronts of L1 and of shared memory add up where those are one array.
    Cycles in_banks(Cycles l1, Cycles shared) const {
        return card_.l1.is_apart_from_shared() ? later(l1, shared) : l1 + shared;
    }

    /// What is the same whenever a basic block is executed.
    void add_instructions() {
        const Program& program = setup_.grid.program;
        RunCost::ByUnit work{};
        for (std::size_t k = 0; k < program.blocks.size(); ++k) {
            const auto count = static_cast<double>(reading_.basic_block_counts[k]);
            const InstructionRun& all = program.blocks[k].all;
            const RunCost cost(all, card_);
            for (std::size_t unit = 0; unit < work.size(); ++unit)
                work[unit] += count * cost.work[unit];
            alu_ += Cycles(count * all.by_pipe[static_cast<std::size_t>(Pipe::alu)] /
                           card_.timing.alu_rate);
            const Cycles each = all.cycles > 0 ? cost.alone * (count / all.cycles) : Cycles{};
            const Cycles selected(count * all.instructions);
            stalls_[Stall::selected] += selected;
            stalls_[Stall::short_scoreboard] += each * all.scoreboard_cycles;
            stalls_[Stall::branch_resolving] += each * all.branch_cycles;
            stalls_[Stall::wait] += later(
                {}, each * (all.cycles - all.scoreboard_cycles - all.branch_cycles) - selected);
        }
        const double sub_cores = card_.limits.register_partitions;
        issue_ = Cycles(work[RunCost::issue] / sub_cores);
        constants_ = Cycles(work[RunCost::constant] / sub_cores);
        tensor_ = (Cycles(work[RunCost::tensor]) + sum(&SmActivity::products)) / sub_cores;
        products_ = (work[RunCost::tensor] * card_.timing.tensor_rate +
                     sum(&SmActivity::products).value * card_.timing.warpgroup_rate) /
                    sub_cores;
        arithmetic_ =
            later(tensor_, Cycles(std::max({work[RunCost::alu], work[RunCost::fma],
                                            work[RunCost::fp64], work[RunCost::special]}) /
                                  sub_cores));
    }

    /// Which SM has got which weights is chance, so with those all count as equally busy.
    template <class Work>
    Cycles busiest(Work work) const {
        Cycles all;
        Cycles most;
        for (const SmActivity* sm : reading_.sms) {
            all += work(*sm);
            most = later(most, work(*sm));
        }
        return reading_.has_weighted_blocks ? all / static_cast<double>(reading_.sms.size()) : most;
    }

    void add_units_of_sms() {
        const auto add = [&](Limiter limiter, auto work) {
            busy_.emplace_back(limiter, busiest(work));
            floor_ = later(floor_, busy_.back().second);
        };
        const double instructions = std::max(1.0, sum(&SmActivity::instructions));
        add(Limiter::issue,
            [&](const SmActivity& sm) { return issue_ * (sm.instructions / instructions); });
        add(Limiter::arithmetic,
            [&](const SmActivity& sm) { return arithmetic_ * (sm.instructions / instructions); });
        // Arrivals at barriers take a wavefront each too. The largest part names the sum.
        const double arrival =
            card_.timing.shared_wavefront / later(card_.timing.barrier_instruction, Cycles(1));
        const Cycles of_barriers = sum(&SmActivity::barriers) * arrival;
        const Cycles of_shared = sum(&SmActivity::shared_data) - of_barriers;
        const bool barriers_fill_banks = of_barriers > later(of_shared, sum(&SmActivity::l1_data));
        add(of_shared > sum(&SmActivity::l1_data) ? Limiter::shared_memory : Limiter::l1_data,
            [&](const SmActivity& sm) {
                return in_banks(sm.l1_data,
                                sm.shared_data - sm.barriers * (barriers_fill_banks ? arrival : 0));
            });
        add(Limiter::l1_tags, [](const SmActivity& sm) { return sm.tags; });
        add(Limiter::sm_link, [](const SmActivity& sm) { return later(sm.port, sm.remote); });
        add(Limiter::constant_cache, [&](const SmActivity& sm) {
            return later(sm.constant_cache, constants_ * (sm.instructions / instructions));
        });
        add(Limiter::copy_engine, [](const SmActivity& sm) { return sm.copy_engine; });
        add(Limiter::barriers, [&](const SmActivity& sm) {
            return barriers_fill_banks ? later(sm.barriers, in_banks(sm.l1_data, sm.shared_data))
                                       : sm.barriers;
        });
    }

    /// The part of a warp's time that it would need with the card to itself. Its waits at barriers
    /// are left out, as they are other warps' waits over again.
    double unqueued_share() const {
        const Cycles all = stalls_.total() - stalls_[Stall::barrier];
        const Cycles queued = stalls_[Stall::not_selected] + stalls_[Stall::math_pipe_throttle] +
                              stalls_[Stall::lg_throttle] + stalls_[Stall::mio_throttle] +
                              stalls_[Stall::drain] + stalls_[Stall::gmma] +
                              stalls_[Stall::long_scoreboard] * (1 - global_.unloaded_share()) +
                              stalls_[Stall::short_scoreboard] * (1 - shared_.unloaded_share());
        const double unqueued = all > Cycles{} ? 1 - queued / all : 1;
        // Places that stand empty beyond their turnaround are waiting for the dispatcher.
        const double places = std::min<double>(blocks_, card_.sms * setup_.occupancy.blocks_per_sm);
        const Cycles occupied = (stalls_.total() / setup_.occupancy.warps_per_block +
                                 card_.timing.block_turnaround * blocks_) /
                                places;
        const bool is_starved = card_.timing.block_interval * blocks_ > occupied;
        return unqueued * (is_starved ? std::min(1.0, occupied / reading_.end) : 1);
    }

    /// Waiting warps gather at instructions for the ALU, which is slower than the scheduler. In the
    /// cycles in which it can take none, a profiler blames the pipe.
    void split_waits_for_issue(Cycles end) {
        const double refusing = 1 - std::min(1.0, card_.timing.alu_rate / card_.timing.issue_rate);
        Cycles& for_pipe = stalls_[Stall::math_pipe_throttle];
        const Cycles both = stalls_[Stall::not_selected] + for_pipe;
        for_pipe = later(for_pipe, both * (refusing * std::min(1.0, alu_ / card_.sms / end)));
        stalls_[Stall::not_selected] = both - for_pipe;
    }

    double clock_share_at(double tensor_load) const {
        if (!uses_wgmma(setup_.grid.program)) return 1;
        const Timing& timing = card_.timing;
        return std::clamp(
            timing.warpgroup_clock - timing.warpgroup_clock_slope * (tensor_load - 0.5),
            timing.warpgroup_clock / 2, 1.0);
    }

    const ClockReading& reading_;
    const SmSetup& setup_;
    const Card& card_;
    double blocks_;
    Stalls stalls_;
    LatencySums global_;
    LatencySums shared_;
    // Summed over the SMs.
    Cycles issue_;
    Cycles arithmetic_;
    Cycles alu_;
    Cycles constants_;
    Cycles tensor_;
    double products_ = 0;
    Cycles floor_;
    std::vector<std::pair<Limiter, Cycles>> busy_;
};

}  // namespace

Card at_clock(Card card, Hertz clock) {
    Timing& timing = card.timing;
    for (Cycles* in_dram :
         {&timing.dram_turnaround, &timing.dram_refresh, &timing.dram_refresh_interval,
          &timing.dram_backlog, &timing.dram_loaded_latency})
        *in_dram = *in_dram * (clock / card.clock);
    card.clock = clock;
    return card;
}

Card at_working_clock(Card card, const Program& program) {
    if (!uses_wgmma(program)) return card;
    card = at_clock(card, card.clock * card.timing.warpgroup_clock);
    Timing& timing = card.timing;
    for (Cycles* beyond_the_gpc :
         {&timing.l2_latency, &timing.far_l2_latency, &timing.dram_latency, &timing.slice_request,
          &timing.slice_read_sector, &timing.slice_write_flit, &timing.partition_flit,
          &timing.gpc_read_flit, &timing.gpc_write_flit, &timing.slice_atomic_sector,
          &timing.float_atomic_pass})
        *beyond_the_gpc = *beyond_the_gpc * timing.warpgroup_clock;
    return card;
}

LaunchTime time_of(const ClockReading& reading, const SmSetup& setup) {
    return ClockReader(reading, setup).read();
}

}  // namespace warpcost::sim
