#include <algorithm>

#include <utility>
#include "sim/ir/traits.hpp"
#include "sim/schedule/schedule.hpp"

namespace warpcost {
namespace {

void make_free(Instruction& step) { step.cost = {.depth = 0}; }

void charge(Instruction& step, Pipe pipe, float instructions) {
    step.cost.instructions[static_cast<std::size_t>(pipe)] += instructions;
}

/// Looks at each step together with the steps that use its result.
class Fuser {
public:
    explicit Fuser(FlowGraph& graph)
        : definitions_(find_definitions(graph)), users_(graph.register_count) {
        graph.for_each_instruction([&](Instruction& step) {
            for_each_read(step, [&](Operand input) { users_[input.index].push_back(&step); });
        });
    }

    void fuse(Instruction& step) {
        switch (step.op_class) {
            case OpClass::add:
                if (is_address_offset(step) || takes(step, OpClass::multiply)) make_free(step);
                break;
            case OpClass::shift_left:
                if (step.inputs[1].is_constant && only_feeds(step, OpClass::add)) make_free(step);
                break;
            case OpClass::resize:
                if (only_feeds(step, OpClass::add)) make_free(step);
                break;
            case OpClass::mask:
            case OpClass::logic:
            case OpClass::invert:
                if (takes(step, OpClass::compare) || takes(step, OpClass::mask) ||
                    takes(step, OpClass::logic) || takes(step, OpClass::invert))
                    make_free(step);
                break;
            case OpClass::float_multiply:
                if (only_feeds(step, OpClass::float_add)) make_free(step);
                break;
            case OpClass::float_sign: make_free(step); break;
            default: break;
        }
    }

private:
    template <class Test>
    bool all_users(const Instruction& step, Test test) const {
        return step.outputs.size() == 1 && std::ranges::all_of(users_[step.outputs[0].index], test);
    }

    bool only_feeds(const Instruction& step, OpClass op_class) const {
        return all_users(step, [&](const Instruction* user) { return user->op_class == op_class; });
    }

    bool is_address_offset(const Instruction& step) const {
        return step.inputs[1].is_constant && all_users(step, [&](const Instruction* user) {
                   return user->action() == Action::access && user->inputs[0] == step.outputs[0];
               });
    }

    /// Whether an input comes from a step of that algebra, which can then do this one's work too.
    bool takes(const Instruction& step, OpClass op_class) const {
        return std::ranges::any_of(step.inputs, [&](Operand input) {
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
    graph.for_each_instruction([&](Instruction& step) {
        whole_block.machine_instructions += machine_instructions(step);
        for (std::size_t pipe = 0; pipe < pipe_count; ++pipe)
            whole_block.by_pipe[pipe] += step.cost.instructions[pipe];
        if (step.kind == Kind::branch) schedule[step].counts = std::exchange(whole_block, {});
        if (step.kind == Kind::branch || step.kind == Kind::count)
            schedule[step].counts.executed = step.issue_count;
    });
}

void fuse_machine_costs(FlowGraph& graph) {
    Fuser fuser(graph);
    graph.for_each_instruction([&](Instruction& step) {
        if (step.action() == Action::compute) fuser.fuse(step);
        if (step.action() == Action::other && machine_instructions(step) == 0)
            charge(step, Pipe::control, 1);
        // Many instructions can name these as operands, but most are loaded first.
        if (is_operand_fetch(step) || step.op_class == OpClass::launch_constant)
            charge(step, Pipe::control, 0.7F);
        // Jumps that may diverge come with instructions that bring the lanes together again.
        if (step.action() == Action::jump && step.guard)
            charge(step, Pipe::control, step.taken == no_index ? 1 : 1.5F);
    });
    // The stack pointer, a memory descriptor, and the exit.
    charge(graph.blocks[0].jump, Pipe::control, 3);
}

}  // namespace warpcost
