#include "sim/passes/tensor_maps.hpp"

#include <algorithm>

namespace warpcost {
namespace {

/// A matrix product, or a load of a factor for one.
bool belongs_to_product(const Instruction& step) {
    return step.op_class == OpClass::unknown ||
           step.cost.instructions[static_cast<std::size_t>(Pipe::tensor)] > 0 ||
           (step.kind == Kind::load && step.memory.is_hidden &&
            step.memory.space == Space::shared && step.memory.content == Content::data);
}

}  // namespace

bool reads_tensor_map(const Instruction& step) {
    return step.memory.content == Content::tensor_map && step.memory.is_bulk();
}

MapBuilding::MapBuilding(const FlowGraph& graph, const Origins& origins)
    : graph_(graph), origins_(origins) {
    graph.for_each_instruction([&](const Instruction& step) {
        if (reads_tensor_map(step)) map_reads_.push_back(&step);
    });
    if (map_reads_.empty()) return;
    for (std::uint32_t block = 0; block < graph.blocks.size(); ++block) {
        for (const Instruction& step : graph.blocks[block].body) {
            if (step.action() == Action::access) blocks_[&step] = block;
        }
    }
    from_products_.resize(graph.register_count);
    until_stable(graph, [&](const Instruction& step) {
        bool is_from_product = belongs_to_product(step);
        for_each_read(step, [&](Operand input) { is_from_product |= from_products_[input.index]; });
        bool changed = false;
        for (const Operand output : step.outputs) {
            if (!is_from_product || from_products_[output.index]) continue;
            from_products_[output.index] = changed = true;
        }
        return changed;
    });
}

bool MapBuilding::may_publish(const Instruction& write, const Instruction& map_read) const {
    if (write.memory.is_bulk() || !origins_.may_be_global(write) ||
        !origins_.may_overlap(map_read, write))
        return false;
    if (origins_.is_certain(map_read) && origins_.is_certain(write)) return true;
    // What is neither in a buffer nor loaded is among the parameters.
    if (!origins_.is_certain(map_read) && !origins_.may_be_loaded(map_read)) return false;
    return write.memory.content == Content::tensor_map ||
           (write.kind == Kind::atomic && write.memory.atomic == AtomicKind::exchange);
}

bool MapBuilding::may_stage(const Instruction& write, const Instruction& reader) const {
    const auto is_from_product = [&](Operand value) {
        return !value.is_constant && from_products_[value.index];
    };
    return !write.memory.is_bulk() && write.memory.hint != CacheHint::cp_async &&
           origins_.may_overlap(reader, write) && may_precede(write, reader) &&
           std::ranges::none_of(write.inputs, is_from_product);
}

bool MapBuilding::may_precede(const Instruction& first, const Instruction& second) const {
    const std::uint32_t from = blocks_.at(&first);
    const std::uint32_t to = blocks_.at(&second);
    return from <= to || std::ranges::any_of(graph_.loops, [&](const Loop& loop) {
               return loop.contains(from) && loop.contains(to);
           });
}

}  // namespace warpcost
