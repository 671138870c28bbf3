#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/ir/traits.hpp"
#include "sim/schedule/schedule.hpp"
#include "sim/schedule/tensor_memory.hpp"

namespace warpcost::sim {
namespace {

void make_free(Instruction& instruction) { instruction.cost = {.depth = 0}; }

void charge(Instruction& instruction, Pipe pipe, float instructions) {
    instruction.cost.instructions[static_cast<std::size_t>(pipe)] += instructions;
}

void count_access(const Instruction& access, InstructionRun& run) {
    const MemoryOperand& memory = access.memory;
    if (!is_timed(access) || memory.moves_runs() || memory.space == Space::constant) return;
    if (memory.space == Space::global) ++run.wide_addresses;
    if (access.kind == Kind::load && !memory.is_asynchronous)
        run.loaded_registers += std::ceil(static_cast<float>(memory.width()) / 4);
}

/// Looks at each instruction together with the instructions that use its result.
class Fuser {
public:
    explicit Fuser(FlowGraph& graph)
        : definitions_(find_definitions(graph)), users_(graph.register_count) {
        graph.for_each_instruction([&](Instruction& instruction) {
            for_each_read(instruction,
                          [&](Operand input) { users_[input.index].push_back(&instruction); });
        });
    }

    void fuse(Instruction& instruction) {
        switch (instruction.op_class) {
            case OpClass::add:
                if (is_address_offset(instruction) || takes(instruction, OpClass::multiply))
                    make_free(instruction);
                break;
            case OpClass::shift_left:
                if (instruction.inputs[1].is_constant && only_feeds(instruction, OpClass::add))
                    make_free(instruction);
                break;
            case OpClass::resize:
                if (only_feeds(instruction, OpClass::add)) make_free(instruction);
                break;
            case OpClass::mask:
            case OpClass::logic:
            case OpClass::invert:
                if (takes(instruction, OpClass::compare) || takes(instruction, OpClass::mask) ||
                    takes(instruction, OpClass::logic) || takes(instruction, OpClass::invert))
                    make_free(instruction);
                break;
            case OpClass::float_multiply:
                if (only_feeds(instruction, OpClass::float_add)) make_free(instruction);
                break;
            case OpClass::float_sign: make_free(instruction); break;
            default: break;
        }
    }

private:
    template <class Test>
    bool all_users(const Instruction& instruction, Test test) const {
        return instruction.outputs.size() == 1 &&
               std::ranges::all_of(users_[instruction.outputs[0].index], test);
    }

    bool only_feeds(const Instruction& instruction, OpClass op_class) const {
        return all_users(instruction,
                         [&](const Instruction* user) { return user->op_class == op_class; });
    }

    bool is_address_offset(const Instruction& instruction) const {
        return instruction.inputs[1].is_constant &&
               all_users(instruction, [&](const Instruction* user) {
                   return user->action() == Action::access &&
                          user->inputs[0] == instruction.outputs[0];
               });
    }

    /// Whether an input comes from an instruction of that class, which can then do this one's
    /// work too.
    bool takes(const Instruction& instruction, OpClass op_class) const {
        return std::ranges::any_of(instruction.inputs, [&](Operand input) {
            if (input.is_constant || definitions_[input.index].size() != 1) return false;
            const Instruction& source = *definitions_[input.index][0];
            return source.op_class == op_class && source.cost.depth > 0 &&
                   users_[input.index].size() == 1;
        });
    }

    Definitions definitions_;
    std::vector<std::vector<const Instruction*>> users_;
};

}  // namespace

void count_estimated_instructions(FlowGraph& graph, Schedule& schedule) {
    IssueCounts whole_block;
    graph.for_each_instruction([&](Instruction& instruction) {
        InstructionRun& all = whole_block.all;
        all.instructions += machine_instructions(instruction);
        all.memory_instructions +=
            machine_instructions(instruction) + as_memory_instructions(cycles_of_move(instruction));
        for (std::size_t pipe = 0; pipe < pipe_count; ++pipe) {
            all.by_pipe[pipe] += instruction.cost.instructions[pipe];
            all.memory_instructions -= instruction.cost.instructions[pipe];
        }
        const auto on = [&](Pipe pipe) {
            return instruction.cost.instructions[static_cast<std::size_t>(pipe)];
        };
        constexpr float usual_conflicts = 0.25F;
        all.register_conflicts +=
            usual_conflicts * (on(Pipe::alu) + on(Pipe::fma)) + on(Pipe::fp64);
        all.alu_conflicts += usual_conflicts * on(Pipe::alu);
        if (instruction.action() == Action::access) count_access(instruction, all);
        if (instruction.op_class == OpClass::multiply ||
            instruction.op_class == OpClass::multiply_add) {
            const bool is_wide = instruction.outputs[0].kind == RegisterClass::wide;
            (is_wide ? all.wide_multiplies : all.narrow_multiplies) +=
                std::min(1.0F, on(Pipe::fma));
        }
        if (instruction.kind == Kind::branch)
            schedule[instruction].counts = std::exchange(whole_block, {});
        if (instruction.kind == Kind::branch || instruction.kind == Kind::count)
            schedule[instruction].counts.executed = instruction.issue_count;
    });
}

void fuse_machine_costs(FlowGraph& graph) {
    Fuser fuser(graph);
    graph.for_each_instruction([&](Instruction& instruction) {
        if (instruction.action() == Action::compute) fuser.fuse(instruction);
        // One tcgen05.mma has several starts.
        if (instruction.action() == Action::other && instruction.kind != Kind::start_product &&
            machine_instructions(instruction) == 0)
            charge(instruction, Pipe::control, 1);
        // Many instructions can name these as operands, but most are loaded first.
        if (is_operand_fetch(instruction) || instruction.op_class == OpClass::launch_constant)
            charge(instruction, Pipe::control, 0.7F);
        // Jumps that may diverge come with instructions that bring the lanes together again.
        if (instruction.action() == Action::jump && instruction.guard)
            charge(instruction, Pipe::control, instruction.taken == no_index ? 1 : 1.5F);
    });
    // The stack pointer, a memory descriptor, and the exit.
    charge(graph.blocks[0].jump, Pipe::control, 3);
}

}  // namespace warpcost::sim
