// What ptxas 13 makes of atomics, as its machine code for sm_75 and sm_90 shows.

#include <algorithm>

#include "sim/passes/passes.hpp"

namespace warpcost {
namespace {

/// By register: whether ptxas has to assume that the lanes hold different values.
std::vector<bool> find_varying(const FlowGraph& graph) {
    std::vector<bool> varying(graph.register_count);
    until_stable(graph, [&](const Instruction& step) {
        const bool reads_identity = step.inputs.empty() && step.op_class == OpClass::other;
        bool varies = reads_identity || step.kind == Kind::effect || step.kind == Kind::atomic ||
                      (step.kind == Kind::load && step.memory.space == Space::local);
        for_each_read(step, [&](Operand input) { varies |= varying[input.index]; });
        bool changed = false;
        for (const Operand output : step.outputs) {
            if (!varies || varying[output.index]) continue;
            varying[output.index] = changed = true;
        }
        return changed;
    });
    return varying;
}

class AtomicRules {
public:
    explicit AtomicRules(const FlowGraph& graph)
        : constants_(graph.constants), varying_(find_varying(graph)) {}

    void apply(Instruction& step) const {
        const AtomicKind kind = step.memory.atomic;
        const bool always_returns =
            kind == AtomicKind::exchange || kind == AtomicKind::compare_and_swap;
        const bool returns = always_returns || !step.outputs.empty();
        step.memory.operation = returns ? Operation::atomic : Operation::reduction;
        if (always_returns || step.memory.adds_floats || kind == AtomicKind::dec) return;

        const Operand operand = step.inputs[1];
        const bool is_word = step.memory.width() == 4;
        const bool never_wraps = kind == AtomicKind::inc && holds(operand, ~0U);
        const bool adds = kind == AtomicKind::add || never_wraps;
        if (is_uniform(step.inputs[0])) {
            const bool multiplies = adds && is_uniform(operand);
            const bool reduces = is_word && (adds || (kind != AtomicKind::inc && !returns));
            if (multiplies || reduces) step.memory.aggregation = Aggregation::by_assembler;
            step.memory.joins_only_whole_warps = returns && !multiplies;  // It takes a scan.
        } else if (is_word && !returns && (never_wraps || (adds && holds(operand, 1)))) {
            step.memory.aggregation = Aggregation::by_counting;
        }
    }

private:
    bool is_uniform(Operand operand) const {
        return operand.is_constant || !varying_[operand.index];
    }
    bool holds(Operand operand, std::uint32_t value) const {
        return operand.is_constant &&
               static_cast<std::uint32_t>(constants_[operand.index].bits) == value;
    }

    const std::vector<Constant>& constants_;
    std::vector<bool> varying_;
};

/// In SASS, ptxas has already joined what it can.
void describe_machine_atomic(Instruction& step, const FlowGraph& graph) {
    step.memory.operation = step.outputs.empty() ? Operation::reduction : Operation::atomic;
    const Operand operand = step.inputs[1];
    if (step.outputs.empty() && step.memory.atomic == AtomicKind::add && step.memory.width() == 4 &&
        operand.is_constant && graph.constants[operand.index].bits == 1)
        step.memory.aggregation = Aggregation::by_counting;
}

}  // namespace

void describe_operations(FlowGraph& graph, bool is_sass) {
    std::optional<AtomicRules> atomics;
    graph.for_each_instruction([&](Instruction& step) {
        if (step.kind == Kind::store) step.memory.operation = Operation::store;
        if (step.kind != Kind::atomic) return;
        if (is_sass) return describe_machine_atomic(step, graph);
        if (!atomics) atomics.emplace(graph);
        atomics->apply(step);
    });
}

}  // namespace warpcost
