#pragma once

#include <cstdint>
#include <vector>

#include "base/warning.hpp"
#include "sim/isa/decoded_kernel.hpp"
#include "sim/launch/launch.hpp"

namespace warpcost {

/// Loads that are in flight together share a scoreboard, and are waited for together.
inline constexpr unsigned most_scoreboards = 64;

inline constexpr std::uint32_t nowhere = ~0U;

/// What the interpreter's loop does with a step.
enum class Action : std::uint8_t {
    compute,
    access,
    jump,    ///< Ends every basic block. The guarded lanes go to `taken`, the rest to `otherwise`.
    wait,    ///< For the scoreboards in the mask `immediate`.
    bundle,  ///< Heads `immediate` accesses to shared memory; its inputs decide all they cost.
    count,   ///< Counts a predicated stretch of PTX, if any lane is in it.
    sync,    ///< Waits for other lanes. The passes see it as the computation or fence that it is.
    other,   ///< As its Kind says.
};

/// An instruction with what the passes have found out about it.
struct Step : Instruction {
    Action action = Action::compute;
    Operation operation = Operation::load;
    Joining joining = Joining::none;
    bool joins_only_whole_warps = false;
    bool evaluated = true;  ///< If not, an access is costed but moves no data.
    bool may_spin = false;  ///< A jump that repeats a loop which may be waiting for other threads.
    std::uint32_t patience = 0;  ///< Its iterations before the rest of its own warp may go ahead.
    std::uint8_t scoreboard = 0;
    std::uint8_t overlap = 1;  ///< Turns of this loop that the assembler unrolls into one.
    float delay = 0;           ///< Cycles that a lone warp needs since the last step with a delay.
    std::uint32_t id = 0;  ///< Among Program::accesses; for a jump or count, among the stretches.
    std::uint32_t likely_target = nowhere;  ///< The buffer or variable that an access seems to use.
    std::uint32_t taken = nowhere;          ///< `nowhere` leaves the kernel.
    std::uint32_t otherwise = nowhere;
    std::uint32_t counted_loop = nowhere;
    std::uint32_t ptx_instructions = 0;
};

/// Instructions that always issue together, such as a basic block.
struct Stretch {
    std::uint32_t ptx_instructions = 0;
    std::array<float, pipe_count> by_pipe{};
    float machine_instructions = 0;  ///< With the memory instructions, which are in no Pipe.
};

/// A loop whose turns can be skipped. Its closing jump has the two sides of the exit test as
/// inputs.
struct CountedLoop {
    std::vector<Operand> counters;  ///< All that moves by a fixed amount each turn.
};

/// A kernel ready to run for one launch. It never changes, so all threads share it.
struct Program {
    std::vector<Step> steps;  ///< Lanes that have parted meet again if the lowest step runs first.
    std::vector<std::uint32_t> accesses;  ///< Positions in `steps`.
    std::vector<Stretch> stretches;
    std::vector<CountedLoop> counted_loops;
    std::uint32_t register_count = 0;

    std::vector<Constant> constants;
    std::vector<PlacedVariable> variables;
    std::vector<StaticFault> faults;
    std::vector<Warning> warnings;  ///< From decoding; they go into every report.
    Bytes shared_bytes;
    Bytes shared_reserved;  ///< The addresses below the kernel's own shared memory.
    bool uses_reserved_shared = false;
    Bytes local_bytes;

    std::vector<IssuedInstruction> issued;  ///< Empty for PTX.
    std::string why_not_lifted;             ///< If the launch has SASS, and its PTX is run.
    bool is_sass() const { return !issued.empty(); }

    bool computes_everything = false;
    bool blocks_interact = false;    ///< What a block writes to global memory may steer another.
    bool data_steers_loops = false;  ///< Loaded values may decide how long a loop runs.
};

enum class Evaluation {
    steering,  ///< Only what decides an address, a guard or a branch, through memory too.
    everything,
};

/// The SASS if the launch has some, and all that steers it is understood; otherwise the PTX.
Program compile_program(const Launch& launch, Evaluation evaluation);

Program compile_ptx(const Launch& launch, Evaluation evaluation);

}  // namespace warpcost
