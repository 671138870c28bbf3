#include "sim/ir/traits.hpp"

#include <numeric>

namespace warpcost {

bool reads_fixed_parameter(const Instruction& step) {
    return step.kind == Kind::load && step.memory.space == Space::parameter &&
           step.inputs[0].is_constant;
}

bool is_operand_fetch(const Instruction& step) {
    const Space space = step.memory.space;
    return step.kind == Kind::load && (space == Space::parameter || space == Space::constant) &&
           step.inputs[0].is_constant;
}

float machine_instructions(const Instruction& step) {
    std::array<float, pipe_count> counts = step.cost.instructions;
    const bool requests =
        step.action() == Action::access && !step.memory.is_hidden && !is_operand_fetch(step);
    return std::accumulate(counts.begin(), counts.end(), requests ? 1.0F : 0.0F);
}

bool has_slow_path(const Instruction& step) {
    const auto& counts = step.cost.instructions;
    return step.action() == Action::compute &&
           counts[static_cast<std::size_t>(Pipe::special)] > 0 &&
           counts[static_cast<std::size_t>(Pipe::control)] > 0;
}

}  // namespace warpcost
