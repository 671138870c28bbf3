#include <algorithm>
#include <unordered_set>

#include "sim/program/data_flow.hpp"
#include "sim/program/passes.hpp"
#include "sim/program/step_traits.hpp"

namespace warpcost {
namespace {

/// A set of steps that is closed under "is needed to compute".
class Slice {
public:
    explicit Slice(FlowGraph& graph)
        : definitions_(find_definitions(graph)), needed_(graph.register_count) {}

    bool has(const Step& step) const { return steps_.contains(&step); }
    bool needs(Operand operand) const { return operand.is_constant || needed_[operand.index]; }

    void need(Operand operand) {
        if (needs(operand)) return;
        needed_[operand.index] = true;
        for (const Step* step : definitions_[operand.index]) add(*step);
    }

    void add(const Step& step) {
        if (steps_.insert(&step).second) unexplored_.push_back(&step);
    }

    /// Follows what the added steps read, and shows each of them to `visit`, which may add more.
    template <class Visit>
    void close(Visit visit) {
        while (!unexplored_.empty()) {
            const Step& step = *unexplored_.back();
            unexplored_.pop_back();
            for_each_read(step, [&](Operand input) { need(input); });
            visit(step);
        }
    }

private:
    Definitions definitions_;
    std::vector<bool> needed_;
    std::unordered_set<const Step*> steps_;
    std::vector<const Step*> unexplored_;
};

bool writes_memory(const Step& step) {
    return step.kind == Kind::store || step.kind == Kind::atomic;
}

Slice steering_slice(FlowGraph& graph, const Origins& origins) {
    Slice slice(graph);
    const std::vector<bool> loaded = find_loaded_values(graph);
    std::vector<const Step*> idle_writes;
    graph.for_each_step([&](const Step& step) {
        // A short arm of mere arithmetic is not worth loading data for; it then counts as taken.
        if (step.action == Action::count && step.guard && !slice.needs(*step.guard) &&
            !loaded[step.guard->index])
            slice.need(*step.guard);
        if (step.action == Action::jump || step.action == Action::other) slice.add(step);
        if (step.action != Action::access) return;
        if (writes_memory(step)) idle_writes.push_back(&step);
        if (step.memory.is_hidden) return;
        slice.need(step.inputs[0]);
        if (step.memory.is_bulk()) slice.need(step.inputs[1]);
        if (step.guard) slice.need(*step.guard);
    });
    slice.close([&](const Step& reader) {
        if (reader.kind != Kind::load && reader.kind != Kind::atomic) return;
        std::erase_if(idle_writes, [&](const Step* write) {
            const bool feeds = origins.may_overlap(reader, *write);
            if (feeds) slice.add(*write);
            return feeds;
        });
    });
    return slice;
}

/// Removes the steps that are not `evaluated` and that `can_go`.
template <class Test>
void sweep_steps(FlowGraph& graph, Test can_go) {
    for (BasicBlock& block : graph.blocks) {
        std::erase_if(block.body,
                      [&](const Step& step) { return !step.evaluated && can_go(step); });
    }
}

}  // namespace

void remove_unused(FlowGraph& graph) {
    Slice slice(graph);
    graph.for_each_step([&](const Step& step) {
        const bool only_yields =
            step.kind == Kind::compute || (step.kind == Kind::load && !step.memory.is_volatile);
        if (!only_yields) slice.add(step);
    });
    slice.close([](const Step&) {});
    graph.for_each_step([&](Step& step) {
        step.evaluated = slice.has(step);
        const auto is_needed = [&](Operand output) { return slice.needs(output); };
        if (step.kind == Kind::atomic && std::ranges::none_of(step.outputs, is_needed))
            step.outputs.clear();
    });
    sweep_steps(graph, [](const Step&) { return true; });
}

void keep_steering(FlowGraph& graph, const Origins& origins) {
    const Slice slice = steering_slice(graph, origins);
    graph.for_each_step([&](Step& step) {
        if (step.action == Action::count && step.guard && !slice.needs(*step.guard))
            step.guard.reset();
        if (step.action != Action::compute && step.action != Action::access) return;
        step.evaluated = slice.has(step);
        if (step.evaluated || step.action != Action::access) return;
        step.inputs.resize(step.memory.is_bulk() ? 2 : 1);
        step.outputs.clear();
    });
    sweep_steps(graph, [](const Step& step) {
        return step.action == Action::compute || step.memory.is_hidden ||
               reads_fixed_parameter(step);
    });
}

bool writes_steer(FlowGraph& graph, const Origins& origins) {
    const Slice slice = steering_slice(graph, origins);
    bool found = false;
    graph.for_each_step([&](const Step& step) {
        found |= writes_memory(step) && slice.has(step) && origins.may_be_global(step);
    });
    return found;
}

}  // namespace warpcost
