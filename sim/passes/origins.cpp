#include "sim/passes/origins.hpp"

#include <algorithm>
#include <cstring>

#include "sim/ir/traits.hpp"
#include "sim/isa/windows.hpp"

namespace warpcost::sim {
namespace {

/// Global, constant and texture reads all see the launch's buffers.
Space storage_of(Space space) {
    return space == Space::constant || space == Space::texture ? Space::global : space;
}

/// A wide value but for a few narrow terms, or the high word of one but for their carries.
std::optional<std::uint64_t> rough_value(Operand value, const FlowGraph& graph,
                                         const Definitions& definitions, unsigned depth = 6) {
    if (value.is_constant) return graph.constants[value.index].bits;
    if (depth == 0 || definitions[value.index].size() != 1) return std::nullopt;
    const Instruction& maker = *definitions[value.index].front();
    if (maker.guard || maker.immediate != 0) return std::nullopt;
    const auto input = [&](std::size_t k) {
        return rough_value(maker.inputs[k], graph, definitions, depth - 1);
    };
    const bool is_wide = value.kind == RegisterClass::wide;
    if (maker.op_class == OpClass::resize && is_wide && maker.inputs[0].kind != value.kind)
        return 0;
    if (maker.op_class == OpClass::copy && maker.inputs.size() == 1) return input(0);
    if (maker.op_class == OpClass::high) {
        if (const auto whole = input(0)) return *whole >> 32;
    }
    if (maker.op_class == OpClass::add && is_wide) {
        const auto left = input(0);
        if (const auto right = input(1); left && right) return *left + *right;
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> parameter_value(const Instruction& instruction, std::size_t output,
                                             const FlowGraph& graph, const Launch& launch) {
    if (!reads_fixed_parameter(instruction)) return {};
    const unsigned bytes = instruction.memory.element_bytes;
    const std::uint64_t offset =
        graph.constants[instruction.inputs[0].index].bits + instruction.immediate + output * bytes;
    if (offset > launch.parameters.size() || launch.parameters.size() - offset < bytes) return {};
    std::uint64_t bits = 0;
    std::memcpy(&bits, &launch.parameters[offset], bytes);
    return instruction.memory.sign_extends ? sign_extended(bits, bytes) : bits;
}

Origins::Origins(FlowGraph& graph, const Launch& launch)
    : registers_(graph.register_count), buffer_count_(launch.buffers.size()) {
    for (const Constant& constant : graph.constants) {
        Origin& origin = constants_.emplace_back(pointing_to(constant.bits, launch));
        if (!constant.variable) continue;
        origin = {.example = static_cast<std::uint32_t>(buffer_count_ + *constant.variable)};
        origin.targets.set(origin.example % set_size);
    }
    graph.for_each_instruction([&](const Instruction& instruction) {
        if (instruction.action() == Action::compute) return;
        for (std::size_t k = 0; k < instruction.outputs.size(); ++k) {
            Origin& origin = registers_[instruction.outputs[k].index];
            const auto value = parameter_value(instruction, k, graph, launch);
            const Origin given = value ? pointing_to(*value, launch) : Origin{.from_memory = true};
            origin.targets |= given.targets;
            origin.example = std::min(origin.example, given.example);
            origin.from_memory |= given.from_memory;
        }
    });
    note_private_addresses(graph);
    until_stable(graph,
                 [&](const Instruction& instruction) { return spread_targets(instruction); });
    until_stable(graph, [&](const Instruction& instruction) { return spread_doubt(instruction); });
}

/// SASS makes a generic address of a shared one by giving it the window's high word. Whatever the
/// low word is, that points into no buffer.
void Origins::note_private_addresses(FlowGraph& graph) {
    // With two targets at least, none of them seems to be the only one.
    Origin anywhere{.example = static_cast<std::uint32_t>(buffer_count_)};
    anywhere.targets.set(buffer_count_ % set_size).set((buffer_count_ + 1) % set_size);
    for (const Origin& constant : constants_) {
        if (constant.example >= buffer_count_) anywhere.targets |= constant.targets;
    }
    const Definitions definitions = find_definitions(graph);
    graph.for_each_instruction([&](const Instruction& instruction) {
        if (instruction.op_class != OpClass::pack ||
            rough_value(instruction.inputs[1], graph, definitions) != shared_window >> 32)
            return;
        private_addresses_.insert(&instruction);
        Origin& origin = registers_[instruction.outputs[0].index];
        origin.targets |= anywhere.targets;
        origin.example = std::min(origin.example, anywhere.example);
    });
}

const Origins::Origin& Origins::origin_of(Operand operand) const {
    return (operand.is_constant ? constants_ : registers_)[operand.index];
}

Origins::Origin Origins::pointing_to(std::uint64_t address, const Launch& launch) const {
    Origin origin;
    for (std::uint32_t index = 0; index < buffer_count_; ++index) {
        const Buffer& buffer = launch.buffers[index];
        if (address - buffer.address.value > buffer.size.value) continue;
        origin.targets.set(index % set_size);
        origin.example = index;
    }
    return origin;
}

/// The inputs through which a pointer can reach the result.
std::vector<Operand> Origins::pointer_inputs(const Instruction& instruction) const {
    if (instruction.action() != Action::compute || private_addresses_.contains(&instruction))
        return {};
    switch (instruction.op_class) {
        case OpClass::multiply:
        case OpClass::compare: return {};
        case OpClass::multiply_add: return {instruction.inputs.back()};
        default: break;
    }
    std::vector<Operand> inputs = instruction.inputs;
    std::erase_if(inputs, [](Operand input) { return input.kind == RegisterClass::predicate; });
    return inputs;
}

bool Origins::spread_targets(const Instruction& instruction) {
    bool changed = false;
    for (const Operand input : pointer_inputs(instruction)) {
        const Origin from = origin_of(input);
        for (const Operand output : instruction.outputs) {
            Origin& to = registers_[output.index];
            if ((from.targets & ~to.targets).none()) continue;
            to.targets |= from.targets;
            to.example = std::min(to.example, from.example);
            changed = true;
        }
    }
    return changed;
}

bool Origins::spread_doubt(const Instruction& instruction) {
    const std::vector<Operand> inputs = pointer_inputs(instruction);
    const auto any_input = [&](auto test) {
        return std::ranges::any_of(inputs, [&](Operand input) { return test(origin_of(input)); });
    };
    // A loaded value added to a known pointer is an index, and a difference of pointers is none.
    bool doubt = any_input([](const Origin& origin) { return origin.from_memory; });
    if (instruction.op_class == OpClass::add &&
        any_input([](const Origin& origin) { return origin.is_certain(); }))
        doubt = false;
    if (instruction.op_class == OpClass::subtract && inputs.size() > 1 &&
        origin_of(inputs[1]).targets.any())
        doubt = true;

    bool changed = false;
    for (const Operand output : instruction.outputs) {
        bool& from_memory = registers_[output.index].from_memory;
        changed |= doubt && !from_memory;
        from_memory |= doubt;
    }
    return changed;
}

bool Origins::may_overlap(const Instruction& a, const Instruction& b) const {
    const Space first = storage_of(a.memory.space);
    const Space second = storage_of(b.memory.space);
    if (a.memory.is_spill != b.memory.is_spill) return false;
    if ((a.memory.content == Content::mbarrier) != (b.memory.content == Content::mbarrier))
        return false;
    if (first == Space::parameter || second == Space::parameter) return false;
    if (first != second && first != Space::generic && second != Space::generic) return false;
    const Origin& x = origin_of(a.inputs[0]);
    const Origin& y = origin_of(b.inputs[0]);
    return !x.is_certain() || !y.is_certain() || (x.targets & y.targets).any();
}

std::uint32_t Origins::sole_target(const Instruction& access) const {
    const Origin& origin = origin_of(access.inputs[0]);
    return origin.is_certain() && origin.targets.count() == 1 ? origin.example : no_index;
}

bool Origins::may_be_global(const Instruction& access) const {
    if (access.memory.space != Space::generic)
        return storage_of(access.memory.space) == Space::global;
    const Origin& origin = origin_of(access.inputs[0]);
    return !origin.is_certain() || origin.example < buffer_count_;
}

}  // namespace warpcost::sim
