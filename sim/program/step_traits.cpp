#include "sim/program/step_traits.hpp"

#include <numeric>
#include "sim/decode/emit/primitives.hpp"

namespace warpcost {

bool reads_fixed_parameter(const Step& step) {
    return step.kind == Kind::load && step.memory.space == Space::parameter &&
           step.inputs[0].is_constant;
}

bool is_operand_fetch(const Step& step) {
    const Space space = step.memory.space;
    return step.kind == Kind::load && (space == Space::parameter || space == Space::constant) &&
           step.inputs[0].is_constant;
}

float machine_instructions(const Step& step) {
    std::array<float, pipe_count> counts = step.cost.instructions;
    const bool requests =
        step.action == Action::access && !step.memory.is_hidden && !is_operand_fetch(step);
    return std::accumulate(counts.begin(), counts.end(), requests ? 1.0F : 0.0F);
}

bool has_slow_path(const Step& step) {
    const auto& counts = step.cost.instructions;
    return step.action == Action::compute && counts[static_cast<std::size_t>(Pipe::special)] > 0 &&
           counts[static_cast<std::size_t>(Pipe::control)] > 0;
}

bool is_plain_copy(const Step& step) {
    if (step.kind != Kind::compute || step.algebra != Algebra::copy) return false;
    const RegisterClass kind = step.outputs[0].kind;
    return step.handler == isa::op::copy(kind, kind).handler;
}

}  // namespace warpcost
