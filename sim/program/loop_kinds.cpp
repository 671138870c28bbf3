#include <algorithm>
#include <map>
#include <set>

#include "sim/program/data_flow.hpp"
#include "sim/program/passes.hpp"

namespace warpcost {
namespace {

/// What one loop does to the registers that are evaluated.
class LoopBody {
public:
    LoopBody(const FlowGraph& graph, const Loop& loop) : graph_(graph), loop_(loop) {
        // A block runs once a turn if no jump passes over it, and it is in no inner loop.
        std::uint32_t passed_until = loop.first;
        for (std::uint32_t index = loop.first; index <= loop.last; ++index) {
            const BasicBlock& block = graph.blocks[index];
            const bool once = passed_until <= index && !is_in_inner_loop(index);
            for (const Step& step : block.body) note(step, once);
            for (const std::uint32_t target : {block.jump.taken, block.jump.otherwise}) {
                if (loop.contains(target)) passed_until = std::max(passed_until, target);
                leaves_early_ |= index != loop.last && !loop.contains(target);
            }
        }
        drop_nonlinear();
    }

    bool may_spin() const { return polls_ && counting_test() == nullptr; }
    bool takes_lock() const { return polls_by_atomic_; }

    /// The comparison that ends the loop, if nothing but evenly stepping counters decides that.
    const Step* counting_test() const {
        const Step& jump = graph_.blocks[loop_.last].jump;
        if (leaves_early_ || !jump.guard || !is_written(*jump.guard)) return nullptr;
        const auto& writers = writers_.at(jump.guard->index);
        const Step& test = *writers[0];
        if (writers.size() > 1 || test.algebra != Algebra::compare || test.guard) return nullptr;
        return is_linear(test.inputs[0]) && is_linear(test.inputs[1]) ? &test : nullptr;
    }

    /// Whether skipping turns leaves nothing stale in memory, or among the `carried` registers.
    bool can_skip(const std::vector<Operand>& carried) const {
        return !polls_ && !accumulates_in_memory_ &&
               std::ranges::all_of(carried, [&](Operand value) { return is_linear(value); });
    }

    bool is_counter(Operand value) const { return is_written(value) && is_linear(value); }

private:
    bool is_in_inner_loop(std::uint32_t block) const {
        return std::ranges::any_of(graph_.loops, [&](const Loop& other) {
            return other.first > loop_.first && other.contains(block);
        });
    }

    void note(const Step& step, bool once) {
        for (const Operand output : step.outputs) {
            writers_[output.index].push_back(&step);
            if (!once || step.guard) nonlinear_.insert(output.index);
        }
        polls_ |= step.kind == Kind::fence &&
                  step.immediate != static_cast<std::uint64_t>(FenceScope::warp);
        if (step.action != Action::access || !step.evaluated) return;
        polls_ |= !step.outputs.empty() && (step.memory.is_volatile || step.kind == Kind::atomic);
        polls_by_atomic_ |= !step.outputs.empty() && step.kind == Kind::atomic;
        accumulates_in_memory_ |= step.kind != Kind::load;
    }

    bool is_written(Operand value) const {
        return !value.is_constant && writers_.contains(value.index);
    }
    bool is_linear(Operand value) const {
        return value.is_constant || !nonlinear_.contains(value.index);
    }

    bool keeps_linear(const Step& step) const {
        if (step.action != Action::compute || step.outputs[0].kind == RegisterClass::predicate ||
            !std::ranges::all_of(step.inputs, [&](Operand input) { return is_linear(input); }))
            return false;
        switch (step.algebra) {
            case Algebra::copy:
            case Algebra::resize:
            case Algebra::add:
            case Algebra::subtract: return true;
            case Algebra::multiply:
            case Algebra::multiply_add:
                return !is_written(step.inputs[0]) || !is_written(step.inputs[1]);
            case Algebra::shift_left: return !is_written(step.inputs[1]);
            default: return false;
        }
    }

    void drop_nonlinear() {
        for (bool changed = true; changed;) {
            changed = false;
            for (const auto& [index, writers] : writers_) {
                if (!std::ranges::all_of(writers,
                                         [&](const Step* step) { return keeps_linear(*step); })) {
                    changed |= nonlinear_.insert(index).second;
                }
            }
        }
    }

    const FlowGraph& graph_;
    const Loop& loop_;
    std::map<std::uint32_t, std::vector<const Step*>> writers_;
    std::set<std::uint32_t> nonlinear_;
    bool leaves_early_ = false;
    bool polls_ = false;
    bool polls_by_atomic_ = false;
    bool accumulates_in_memory_ = false;
};

/// A branch around a loop counts too: it decides whether a block is long or short.
bool loaded_data_steers_loops(const FlowGraph& graph) {
    const std::vector<bool> loaded = find_loaded_values(graph);
    return std::ranges::any_of(graph.blocks, [&](const BasicBlock& block) {
        const std::optional<Operand>& guard = block.jump.guard;
        return guard && !guard->is_constant && loaded[guard->index];
    });
}

}  // namespace

void classify_loops(FlowGraph& graph, Program& program) {
    if (graph.loops.empty()) return;
    program.data_steers_loops = loaded_data_steers_loops(graph);
    const auto live = find_live_on_entry(graph);
    for (const Loop& loop : graph.loops) {
        const LoopBody body(graph, loop);
        Step& jump = graph.blocks[loop.last].jump;
        jump.may_spin = body.may_spin();
        jump.takes_lock = body.takes_lock();
        const Step* test = body.counting_test();
        if (test == nullptr || program.computes_everything || !body.can_skip(live[loop.first]))
            continue;
        if (jump.otherwise != nowhere && !body.can_skip(live[jump.otherwise])) continue;
        jump.inputs = {test->inputs[0], test->inputs[1]};
        jump.counted_loop = program.counted_loops.size();
        std::vector<Operand>& counters = program.counted_loops.emplace_back().counters;
        std::ranges::copy_if(live[loop.first], std::back_inserter(counters),
                             [&](Operand value) { return body.is_counter(value); });
    }
}

}  // namespace warpcost
