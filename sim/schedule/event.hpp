#pragma once

#include <array>
#include <cstdint>

#include "sim/ir/instruction.hpp"
#include "sim/memory/traffic.hpp"

namespace warpcost::sim {

/// Loads that are in flight together share a scoreboard, and are waited for together.
inline constexpr unsigned most_scoreboards = 64;
inline constexpr std::uint8_t no_scoreboard = 255;

/// Consecutive instructions that wait for nothing but each other.
struct InstructionRun {
    /// A longer one is cut, so that other warps get their share of the scheduler.
    static constexpr float longest = 32;

    float instructions = 0;
    std::array<float, pipe_count> by_pipe{};
    float memory_instructions = 0;  ///< They are in no Pipe.
    float constant_loads = 0;       ///< Those of them that pass the constant cache.
    float register_conflicts = 0;   ///< Reads that wait for their bank of registers.
    float alu_conflicts = 0;        ///< Those of them that are the ALU's.
    float on_multiplier = 0;        ///< Those of the FMA pipe that need its integer lanes.
    float narrow_multiplies = 0;    ///< With a product of 32 bits.
    float wide_multiplies = 0;      ///< With a product of 64 bits.
    float wide_addresses = 0;       ///< Accesses whose address is in a pair of registers.
    float loaded_registers = 0;     ///< That its loads write.
    float cycles = 0;               ///< That a lone warp needs, at Volta's latencies.
    float scoreboard_cycles = 0;    ///< Those of them in which it waits for a result.
    float branch_cycles = 0;
    std::uint32_t code_end = 0;  ///< The instructions of the kernel up to its last.
};

/// One thing that a warp does, as an SM sees it. A trace is a list of these. Those that are the
/// same whenever an instruction is reached are in the Schedule.
struct Event {
    enum class Kind : std::uint8_t {
        compute,        ///< The InstructionRun of number `amount`.
        await,          ///< The scoreboards in the mask `amount`.
        await_shared,   ///< All of the warp's accesses to shared memory.
        shared,         ///< `detail` wavefronts.
        swap,           ///< The same for a compare-and-swap in a loop, on the trace's numbers.
        background,     ///< `detail` wavefronts that a copy makes.
        factors,        ///< The same for a tensor core.
        remote,         ///< `amount` sectors to or from another SM, and `detail` wavefronts.
        global,         ///< The trace's request of number `amount`.
        constant,       ///< `detail` passes, for the lines among the trace's numbers.
        commit_copies,  ///< Like the next four and `fence`, as the instruction of that name.
        await_copies,
        start_product,
        commit_products,
        await_products,
        flush_bulk,  ///< Its scoreboard waits until the copy engine has read shared memory.
        fence,
        cluster_arrive,
        mbarrier_arrive,  ///< At the address `amount` in the block of rank `detail`.
        mbarrier_signal,  ///< The same, once the warp's copies so far have landed.
        mbarrier_phase,   ///< That arrival has completed a phase.
        mbarrier_wait,
        loop_weight,  ///< From here on, an iteration stands for `amount` of them.
        barrier,
        sleep,  ///< At an mbarrier, or at the cluster's barrier.
        finish,
        refill,  ///< The interpreter has got no further.
        resume,  ///< The same, and it may go on only when the warp's time has come.
    };

    Kind kind = Kind::compute;
    std::uint8_t scoreboard = no_scoreboard;          ///< That counts its result.
    std::uint8_t operand_scoreboard = no_scoreboard;  ///< Held until it has left its queue.
    SiteId site = no_site;
    std::uint16_t detail = 0;
    std::uint64_t amount = 0;
};

}  // namespace warpcost::sim
