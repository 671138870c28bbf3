#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "sim/card.hpp"
#include "sim/memory/server.hpp"
#include "sim/schedule/event.hpp"
#include "sim/timing/launch_time.hpp"

namespace warpcost::sim {

/// What an InstructionRun takes on a card.
struct RunCost {
    /// The units of a sub-core. `memory` hands instructions to the load-store unit.
    enum Unit : std::uint8_t {
        issue,
        alu,
        fma,
        fp64,
        special,
        tensor,
        memory,
        constant,
        unit_count
    };
    using ByUnit = std::array<double, unit_count>;  ///< In cycles.

    ByUnit work{};
    /// A warp goes on as soon as a pipe has taken its last instruction, this long before that is
    /// done.
    ByUnit slack{};
    double issuing = 0;
    Cycles alone;
    double instructions = 0;
    std::uint32_t code_end = 0;

    RunCost(const InstructionRun& run, const Card& card)
        : work(work_of(run, card)),
          slack(work_of({.by_pipe = {1, 1, 0, 1, 1, 0, 1},
                         .memory_instructions = static_cast<float>(card.l1.queue_entries),
                         .constant_loads = static_cast<float>(card.l1.queue_entries)},
                        card)),
          alone(cycles_alone(run, card.timing)),
          instructions(run.instructions),
          code_end(run.code_end) {
        issuing = std::max(alone.value, work[issue]);
        for (unsigned unit = 0; unit < unit_count; ++unit) {
            if (work[unit] == 0) slack[unit] = std::numeric_limits<double>::max();
        }
    }

private:
    /// Instructions that do not depend on each other are scheduled at most two cycles apart.
    static double cycles_alone(const InstructionRun& run, const Timing& timing) {
        const double stalls = std::max(0.0F, run.cycles - 2 * run.instructions);
        return run.cycles + stalls * (timing.instruction_latency - 1);
    }

    static ByUnit work_of(const InstructionRun& run, const Card& card) {
        const Timing& timing = card.timing;
        const auto on = [&](Pipe pipe) { return run.by_pipe[static_cast<std::size_t>(pipe)]; };
        // The ALU has time to read its own operands, but stands still while others use the
        // registers.
        const Cycles for_others =
            timing.register_conflict * (run.register_conflicts - run.alu_conflicts) +
            timing.wide_multiply * run.wide_multiplies + timing.wide_address * run.wide_addresses +
            timing.loaded_register * run.loaded_registers;
        const Cycles dispatching = for_others + timing.register_conflict * run.alu_conflicts +
                                   timing.narrow_multiply * run.narrow_multiplies;
        // As many of the FMA lanes multiply integers as there are lanes for other integer work.
        const double multiplying =
            std::max(on(Pipe::fma) / timing.fma_rate, run.on_multiplier / timing.alu_rate);
        // A sub-core hands over an access every four cycles, even where the unit that they all
        // share is slower. That shows when few warps of a block are active.
        const double hand_over =
            std::min(timing.memory_instruction.value, 4.0 / card.limits.register_partitions);
        const float paired =
            card.rules.pairs_accesses ? std::min(run.memory_instructions, run.instructions / 2) : 0;
        ByUnit all = {(run.instructions - paired + dispatching.value) / timing.issue_rate,
                      on(Pipe::alu) / timing.alu_rate,
                      multiplying + on(Pipe::half) / timing.half_rate,
                      on(Pipe::fp64) / timing.fp64_rate,
                      on(Pipe::special) / timing.special_rate,
                      on(Pipe::tensor) / timing.tensor_rate,
                      (run.memory_instructions + on(Pipe::shuffle)) * hand_over,
                      run.constant_loads * timing.constant_pass.value};
        if (on(Pipe::alu) > 0) all[alu] += for_others.value / timing.issue_rate;
        for (double& cycles : all) cycles *= card.limits.register_partitions;
        return all;
    }
};

/// The instructions that wait for a unit. They leave in order.
class InstructionQueue {
public:
    static constexpr unsigned most_entries = 32;

    InstructionQueue(unsigned entries, Stall why) : reason(why), entries_(entries) {}

    Cycles has_room_at() const { return leaves_[oldest_]; }
    void push(Cycles leaves) {
        leaves_[oldest_] = leaves;
        oldest_ = oldest_ + 1 == entries_ ? 0 : oldest_ + 1;
    }

    std::uint64_t throttled = 0;  ///< The warps that wait for room.
    Stall reason;                 ///< Of those.

private:
    unsigned entries_;
    unsigned oldest_ = 0;
    std::array<Cycles, most_entries> leaves_;
};

/// A warp scheduler, with its pipes.
class SubCore {
public:
    /// How long a run waits for other warps, or for its own earlier instructions.
    struct Waits {
        Cycles for_issue;
        Cycles for_pipes;
        bool is_for_memory = false;  ///< The latest of those is the way to the load-store unit.
    };

    explicit SubCore(const Card& card)
        : global(card.l1.queue_entries, Stall::lg_throttle),
          shared(card.l1.shared_queue_entries, Stall::mio_throttle),
          beside_products_(1 / card.timing.warpgroup_issue_share - 1) {}

    Waits issue(Cycles now, const RunCost& cost) {
        // The sums of wgmma pass through the register file, and leave it few of its reads.
        if (const double left = (warpgroup_products.free - now).value; left > 0)
            free_[RunCost::issue] = std::max(free_[RunCost::issue], now.value) +
                                    beside_products_ * std::min(cost.work[RunCost::issue], left);
        const double issued = std::max(free_[RunCost::issue], now.value) + cost.issuing;
        // The ready queue orders warps only to within a few cycles. While others wait, that must
        // not leave the units idle.
        constexpr double disorder = 4;
        const double from = now.value - (scheduler.throttled != 0 ? disorder : 0);
        RunCost::ByUnit taken;
        for (unsigned unit = 0; unit < RunCost::unit_count; ++unit) {
            free_[unit] = std::max(free_[unit], from) + cost.work[unit];
            taken[unit] = free_[unit] - cost.slack[unit];
        }
        const double handed_over = std::max(taken[RunCost::memory], taken[RunCost::constant]);
        for (unsigned half = RunCost::unit_count / 2; half > 0; half /= 2) {
            for (unsigned unit = 0; unit < half; ++unit)
                taken[unit] = std::max(taken[unit], taken[unit + half]);
        }
        const double end = std::max(issued, taken[0]);
        // While this run waits for a pipe, the next can use another.
        constexpr double overlap = 2 * InstructionRun::longest;
        scheduler.push(Cycles(std::max(free_[RunCost::issue], taken[0] - overlap)));
        return {Cycles(issued) - now - cost.alone, Cycles(end - issued), end == handed_over};
    }

    InstructionQueue scheduler{1,
                               Stall::not_selected};  ///< It picks the oldest warp that is ready.
    InstructionQueue global;
    InstructionQueue shared;
    Server warpgroup_products;
    Cycles last_store;  ///< When it leaves its queue.

private:
    double beside_products_;  ///< What a cycle of issue takes longer while wgmma runs.
    RunCost::ByUnit free_{};
};

}  // namespace warpcost::sim
