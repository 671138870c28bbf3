// ptxas writes the schedule into the code: the cycles after each instruction, the scoreboard that
// counts its result, and the scoreboards that it waits for.

#include <algorithm>
#include <utility>

#include "sim/ir/traits.hpp"
#include "sim/schedule/register_banks.hpp"
#include "sim/schedule/schedule.hpp"
#include "sim/schedule/tensor_memory.hpp"

namespace warpcost::sim {
namespace {

/// Cycles until a result arrives that has a scoreboard but waits in no queue of the model.
float latency_in_sm(IssueUnit unit) { return unit == IssueUnit::memory ? 26 : 18; }

/// Beyond the stall that its own instruction states.
constexpr float cycles_of_branch = 7;

/// What the scoreboards may be counting, as masks of them.
struct InFlight {
    unsigned queued = 0;  ///< What only the simulation can time.
    unsigned copies = 0;  ///< Groups of asynchronous copies.

    bool operator==(const InFlight&) const = default;
};

/// What an instruction waits for. DEPBAR may leave some of the latest results outstanding.
struct Wait {
    unsigned scoreboards = 0;
    unsigned partly = 0;
    std::uint64_t left = 0;
};

Wait wait_of(const sass::Instruction& instruction) {
    Wait wait{instruction.control.awaited};
    if (instruction.opcode != "DEPBAR") return wait;
    for (const sass::Operand& operand : instruction.operands) {
        if (operand.kind == sass::Operand::Kind::integer) wait.left = operand.value;
        if (operand.name.starts_with("SB")) wait.partly = 1U << (operand.name.back() - '0') % 8;
    }
    if (wait.left == 0) wait.scoreboards |= std::exchange(wait.partly, 0);
    return wait;
}

unsigned bit_of(std::optional<std::uint8_t> scoreboard) {
    return scoreboard ? 1U << *scoreboard : 0;
}

bool flushes_bulk_copies(const sass::Instruction& instruction) {
    return instruction.opcode == "UTMACMDFLUSH";
}

bool awaits_moves(const sass::Instruction& instruction) {
    return instruction.opcode == "FENCE" && std::ranges::count(instruction.modifiers, "T") > 0;
}

bool is_arithmetic(IssueUnit unit) {
    using enum IssueUnit;
    return unit == alu || unit == fma || unit == multiply || unit == half || unit == fp64;
}

/// Shuffles and reads of a thread's index each take a wavefront, as the counters show.
bool passes_the_banks(const IssuedInstruction& issued) {
    const sass::Instruction& instruction = *issued.instruction;
    return issued.unit == IssueUnit::shuffle ||
           (instruction.opcode == "S2R" && instruction.operands.back().name.starts_with("SR_TID"));
}

bool has_wide_address(const sass::Instruction& instruction) {
    return std::ranges::count(instruction.modifiers, "E") > 0 &&
           std::ranges::any_of(instruction.operands, [](const sass::Operand& operand) {
               return operand.kind == sass::Operand::Kind::address && !operand.reg.is_fixed();
           });
}

float registers_loaded_by(const sass::Instruction& instruction) {
    constexpr std::array loads{"LD", "LDG", "LDL", "LDS", "LDSM"};
    if (std::ranges::count(loads, instruction.opcode) == 0) return 0;
    const auto has = [&](const char* word) {
        return std::ranges::count(instruction.modifiers, word) > 0;
    };
    if (has("128") || has("4")) return 4;
    return has("64") || has("2") ? 2 : 1;
}

/// Sums up instructions by the unit that takes them.
class UnitCounts {
public:
    void add(const IssuedInstruction& issued) {
        on(issued.unit) += issued.unit == IssueUnit::tensor ? issued.tensor_products : 1;
        on(IssueUnit::memory) += as_memory_instructions(cycles_of_move(*issued.instruction));
        ++instructions_;
        if (issued.instruction->opcode == "LDC") ++constant_loads_;
        if (is_arithmetic(issued.unit)) {
            const auto conflicts = static_cast<float>(
                banks_.conflicts_of(*issued.instruction, issued.unit == IssueUnit::fp64));
            conflicts_ += conflicts;
            if (issued.unit == IssueUnit::alu) alu_conflicts_ += conflicts;
        }
        loaded_registers_ += registers_loaded_by(*issued.instruction);
        if (has_wide_address(*issued.instruction)) ++wide_addresses_;
        const auto is_wide = [](const std::string& word) { return word == "WIDE" || word == "HI"; };
        if (issued.unit == IssueUnit::multiply &&
            std::ranges::any_of(issued.instruction->modifiers, is_wide))
            ++wide_multiplies_;
        // With a modifier, it mostly stands for a move, a shift or a sum.
        if (issued.unit == IssueUnit::multiply && issued.instruction->modifiers.empty())
            ++narrow_multiplies_;
    }

    float instructions() const { return instructions_; }

    void enter_in(InstructionRun& run) {
        const float fma = on(IssueUnit::multiply) + on(IssueUnit::fma);
        run.instructions = instructions_;
        run.on_multiplier = on(IssueUnit::multiply);
        run.narrow_multiplies = narrow_multiplies_;
        run.wide_multiplies = wide_multiplies_;
        run.register_conflicts = conflicts_;
        run.alu_conflicts = alu_conflicts_;
        run.wide_addresses = wide_addresses_;
        run.loaded_registers = loaded_registers_;
        run.memory_instructions = on(IssueUnit::memory);
        run.constant_loads = constant_loads_;
        run.by_pipe = {on(IssueUnit::alu),     fma,
                       on(IssueUnit::half),    on(IssueUnit::fp64),
                       on(IssueUnit::special), on(IssueUnit::shuffle),
                       on(IssueUnit::tensor),  on(IssueUnit::control)};
    }

private:
    float& on(IssueUnit unit) { return counts_.at(static_cast<std::size_t>(unit)); }

    RegisterBanks banks_;
    float conflicts_ = 0;
    float alu_conflicts_ = 0;
    float wide_addresses_ = 0;
    float loaded_registers_ = 0;
    std::array<float, issue_unit_count> counts_{};
    float instructions_ = 0;
    float constant_loads_ = 0;
    float narrow_multiplies_ = 0;
    float wide_multiplies_ = 0;
};

class ControlBitReader {
public:
    ControlBitReader(FlowGraph& graph, const std::vector<IssuedInstruction>& issued,
                     Schedule& schedule)
        : graph_(graph), schedule_(schedule), issued_(issued), is_queued_(issued.size()) {
        for (std::size_t origin = 0; origin < issued.size(); ++origin) {
            is_queued_[origin] = passes_the_banks(issued[origin]) ||
                                 flushes_bulk_copies(*issued[origin].instruction);
        }
        graph.for_each_instruction([&](const Instruction& instruction) {
            if (instruction.action() == Action::access && is_timed(instruction) &&
                issued[instruction.origin].unit == IssueUnit::memory)
                is_queued_[instruction.origin] = true;
        });
    }

    void run() {
        std::vector<InFlight> on_entry(graph_.blocks.size());
        for (bool changed = true; changed;) {
            changed = false;
            for (std::size_t index = 0; index < on_entry.size(); ++index) {
                in_flight_ = on_entry[index];
                for (const std::uint32_t origin : graph_.blocks[index].issued) follow(origin);
                for (const std::uint32_t next : graph_.blocks[index].successors()) {
                    const InFlight both{on_entry[next].queued | in_flight_.queued,
                                        on_entry[next].copies | in_flight_.copies};
                    changed |= std::exchange(on_entry[next], both) != both;
                }
            }
        }
        for (std::size_t index = 0; index < on_entry.size(); ++index) {
            in_flight_ = on_entry[index];
            time_block(graph_.blocks[index]);
        }
    }

private:
    void follow(std::uint32_t origin) {
        const sass::Instruction& instruction = *issued_[origin].instruction;
        const unsigned done = wait_of(instruction).scoreboards;
        const unsigned result = bit_of(instruction.control.result_scoreboard);
        in_flight_.queued &= ~done;
        if (is_queued_[origin])
            in_flight_.queued |= result | bit_of(instruction.control.operand_scoreboard);
        in_flight_.copies =
            (in_flight_.copies & ~done) | (instruction.opcode == "LDGDEPBAR" ? result : 0);
    }

    IssueTiming timing_of(std::uint32_t origin) const {
        if (!is_queued_[origin]) return {};
        const sass::ControlBits& control = issued_[origin].instruction->control;
        return {control.result_scoreboard.value_or(no_scoreboard),
                control.operand_scoreboard.value_or(no_scoreboard)};
    }

    void end_run() {
        run_.cycles = now_ - std::exchange(run_start_, now_);
        if (counts_.instructions() == 0 && run_.cycles == 0) return;
        std::exchange(counts_, {}).enter_in(run_);
        schedule_.add_run(std::exchange(run_, {}), events_, *jump_);
    }

    void add_event(Event event) {
        end_run();
        events_.push_back(event);
    }

    void add_waits(const Wait& wait) {
        if (const unsigned due = wait.scoreboards & in_flight_.queued; due != 0) {
            add_event({.kind = Event::Kind::await, .amount = due});
            // That wait hides what is left of the fixed latencies.
            ready_ = {};
            moves_end_ = 0;
        }
        if (((wait.scoreboards | wait.partly) & in_flight_.copies) == 0) return;
        add_event({.kind = Event::Kind::await_copies,
                   .amount = (wait.scoreboards & in_flight_.copies) != 0 ? 0 : wait.left});
    }

    /// Moves to and from tensor memory go in order. What follows a copy waits for it, since a
    /// product may use it.
    void time_move(const sass::Instruction& instruction) {
        const float cycles = cycles_of_move(instruction);
        if (cycles == 0 && !awaits_moves(instruction)) return;
        moves_end_ = std::max(moves_end_, now_) + cycles;
        if (instruction.opcode == "UTCCP") stall_ = std::max(stall_, moves_end_ - now_);
        const sass::ControlBits& control = instruction.control;
        for (const auto board : {control.result_scoreboard, control.operand_scoreboard}) {
            if (board) ready_.at(*board) = std::max(ready_.at(*board), moves_end_);
        }
    }

    /// Moves the clock up to the moment at which the instruction issues.
    void issue(std::uint32_t origin) {
        const IssuedInstruction& next = issued_[origin];
        const sass::ControlBits& control = next.instruction->control;
        if (counts_.instructions() >= InstructionRun::longest) end_run();
        now_ += std::exchange(stall_, std::max<float>(1, control.stall));
        if (next.instruction->opcode == "BRA") {
            now_ += cycles_of_branch;
            run_.branch_cycles += cycles_of_branch;
        }
        const float unhindered = now_;
        for (const unsigned board : LaneMask{control.awaited})
            now_ = std::max(now_, ready_.at(board));
        run_.scoreboard_cycles += now_ - unhindered;
        counts_.add(next);
        run_.code_end = origin + 1;
        add_waits(wait_of(*next.instruction));
        if (control.result_scoreboard && !is_queued_[origin])
            ready_.at(*control.result_scoreboard) = now_ + latency_in_sm(next.unit);
        time_move(*next.instruction);
        follow(origin);

        const IssueTiming timing = timing_of(origin);
        if (passes_the_banks(next))
            add_event({Event::Kind::shared, timing.scoreboard, timing.operand_scoreboard, no_site,
                       static_cast<std::uint16_t>(next.instruction->opcode == "REDUX" ? 2 : 1)});
        if (flushes_bulk_copies(*next.instruction))
            add_event({Event::Kind::flush_bulk, timing.scoreboard, timing.operand_scoreboard});
    }

    void time_block(BasicBlock& block) {
        now_ = run_start_ = stall_ = moves_end_ = 0;
        ready_ = {};
        jump_ = &block.jump;
        auto next = block.issued.begin();
        for (Instruction& instruction : block.body) {
            if (!is_timed(instruction)) continue;
            if (const auto own = std::find(next, block.issued.end(), instruction.origin);
                own != block.issued.end()) {
                while (next <= own) issue(*next++);
            }
            end_run();
            schedule_[instruction].timing = timing_of(instruction.origin);
            schedule_[instruction].lead_in = std::exchange(events_, {});
        }
        while (next != block.issued.end()) issue(*next++);
        now_ += stall_;
        end_run();
        schedule_[block.jump].lead_in = std::exchange(events_, {});
    }

    FlowGraph& graph_;
    Schedule& schedule_;
    const std::vector<IssuedInstruction>& issued_;
    std::vector<bool> is_queued_;  ///< By origin.
    InFlight in_flight_;
    Instruction* jump_ = nullptr;  ///< Of the basic block in hand.
    std::vector<Event> events_;
    InstructionRun run_;
    UnitCounts counts_;
    std::array<float, sass::scoreboard_count> ready_{};
    float now_ = 0;
    float run_start_ = 0;
    float moves_end_ = 0;
    float stall_ = 0;  ///< Of the latest instruction.
};

}  // namespace

void count_issued_instructions(FlowGraph& graph, const std::vector<IssuedInstruction>& issued,
                               Schedule& schedule) {
    for (BasicBlock& block : graph.blocks) {
        UnitCounts units;
        for (const std::uint32_t origin : block.issued) units.add(issued[origin]);
        IssueCounts& counts = schedule[block.jump].counts;
        counts.executed = block.issued.size();
        units.enter_in(counts.all);
    }
}

void follow_control_bits(FlowGraph& graph, const std::vector<IssuedInstruction>& issued,
                         Schedule& schedule) {
    ControlBitReader(graph, issued, schedule).run();
}

}  // namespace warpcost::sim
