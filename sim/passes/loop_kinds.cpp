#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "sim/ir/data_flow.hpp"
#include "sim/passes/passes.hpp"

namespace warpcost::sim {
namespace {

/// What one loop does to the registers that are evaluated.
class LoopBody {
public:
    LoopBody(const FlowGraph& graph, const Loop& loop) : graph_(graph), loop_(loop) {
        // A block runs once an iteration if no jump passes over it, and it is in no inner loop.
        std::uint32_t passed_until = loop.first;
        for (std::uint32_t index = loop.first; index <= loop.last; ++index) {
            const BasicBlock& block = graph.blocks[index];
            const bool once = passed_until <= index && !is_in_inner_loop(index);
            for (const Instruction& instruction : block.body) note(instruction, once);
            for (const std::uint32_t target : {block.jump.taken, block.jump.otherwise}) {
                if (loop.contains(target)) passed_until = std::max(passed_until, target);
                leaves_early_ |= index != loop.last && !loop.contains(target);
            }
        }
        drop_nonlinear();
    }

    bool may_spin() const { return polls_ && counting_test() == nullptr; }

    /// The more a loop looks like waiting, the sooner the lanes behind it get to run: they may hold
    /// what it waits for. If they do not, they have parted from its lanes for nothing.
    std::uint32_t patience() const {
        constexpr std::uint32_t at_lock = 32;
        constexpr std::uint32_t when_polling = 1U << 10;
        constexpr std::uint32_t at_work = 1U << 20;
        std::uint32_t least = at_work;
        const std::set<const Instruction*> steering = sources_of_jumps();
        for (const Instruction* poll : polling_instructions_) {
            if (!steering.contains(poll)) continue;
            const bool takes_lock = poll->kind == Kind::atomic &&
                                    poll->memory.atomic != AtomicKind::add &&
                                    !varies(poll->inputs[0]);
            least = std::min(least, takes_lock ? at_lock : when_polling);
        }
        return least;
    }

    /// The comparison that ends the loop, if nothing but evenly stepping counters decides that.
    const Instruction* counting_test() const {
        const Instruction& jump = graph_.blocks[loop_.last].jump;
        if (leaves_early_ || !jump.guard || !is_written(*jump.guard)) return nullptr;
        const auto& writers = writers_.at(jump.guard->index);
        const Instruction& test = *writers[0];
        if (writers.size() > 1 || test.op_class != OpClass::compare || test.guard) return nullptr;
        return is_linear(test.inputs[0]) && is_linear(test.inputs[1]) ? &test : nullptr;
    }

    /// Whether skipping iterations leaves nothing stale in memory, or among the `carried`
    /// registers.
    bool can_skip(const std::vector<Operand>& carried) const {
        return !polls_ && !accumulates_in_memory_ &&
               std::ranges::all_of(carried, [&](Operand value) {
                   return is_linear(value) || is_read_anew(value, carried) ||
                          only_picks_stage(value);
               });
    }

    bool is_counter(Operand value) const { return is_written(value) && is_linear(value); }

private:
    using Writers = std::vector<std::pair<const Instruction*, std::uint32_t>>;  ///< With blocks.

    /// ptxas reads a thread's index again where that saves it a register, and copies such reads.
    bool is_read_anew(Operand value, const std::vector<Operand>& carried) const {
        const std::uint32_t end = graph_.blocks.size() - 1;
        Writers writers;
        add_writers(value, 0, end, writers);
        const Instruction* read = nullptr;
        for (std::size_t k = 0; k < writers.size(); ++k) {
            const auto [writer, block] = writers[k];
            if (writer->action() != Action::compute) return false;
            if (writer->inputs.empty()) {
                if (read == nullptr) read = writer;
                if (writer->handler != read->handler || writer->immediate != read->immediate)
                    return false;
                continue;
            }
            const Operand source = writer->inputs[0];
            if (writer->op_class != OpClass::copy || writer->immediate != 0 || source.is_constant)
                return false;
            // What no iteration leaves to the next has been written on the way here.
            if (loop_.contains(block) && is_written(source) &&
                std::ranges::count(carried, source) == 0) {
                add_writers(source, loop_.first, is_in_inner_loop(block) ? loop_.last : block,
                            writers);
            } else {
                add_writers(source, 0, end, writers);
            }
        }
        return true;
    }

    void add_writers(Operand value, std::uint32_t first_block, std::uint32_t last_block,
                     Writers& writers) const {
        for (std::uint32_t index = first_block; index <= last_block; ++index) {
            for (const Instruction& instruction : graph_.blocks[index].body) {
                if (std::ranges::count(instruction.outputs, value) > 0 &&
                    std::ranges::count(writers, std::pair(&instruction, index)) == 0)
                    writers.emplace_back(&instruction, index);
            }
        }
    }

    /// The stage of a pipeline goes round by itself, and only says where in shared memory to look.
    /// Any of its values is as good as another.
    bool only_picks_stage(Operand value) const {
        std::set<std::uint32_t> reached{value.index};
        bool is_harmless = true;
        const auto follow = [&](const Instruction& user) {
            const auto is_reached = [&](Operand input) {
                return !input.is_constant && reached.contains(input.index);
            };
            const bool is_guarded = user.guard && is_reached(*user.guard);
            if (!is_guarded && std::ranges::none_of(user.inputs, is_reached)) return;
            if (user.action() == Action::compute) {
                for (const Operand output : user.outputs) reached.insert(output.index);
            } else if (user.action() != Action::bundle) {
                is_harmless &= user.action() == Action::access && !is_guarded && !user.evaluated &&
                               user.memory.space == Space::shared;
            }
        };
        for (std::size_t before = 0; std::exchange(before, reached.size()) != reached.size();)
            graph_.for_each_instruction(follow);
        for (const auto& [index, writers] : writers_) {
            if (!reached.contains(index)) continue;
            for (const Instruction* writer : writers) {
                is_harmless &= std::ranges::none_of(writer->inputs, [&](Operand input) {
                    return is_written(input) && !reached.contains(input.index) && varies(input) &&
                           is_linear(input);
                });
            }
        }
        return is_harmless;
    }

    bool is_in_inner_loop(std::uint32_t block) const {
        return std::ranges::any_of(graph_.loops, [&](const Loop& other) {
            return other.first > loop_.first && other.contains(block);
        });
    }

    void note(const Instruction& instruction, bool once) {
        for (const Operand output : instruction.outputs) {
            writers_[output.index].push_back(&instruction);
            if (!once || instruction.guard) nonlinear_.insert(output.index);
        }
        polls_ |= instruction.kind == Kind::fence &&
                  instruction.immediate != static_cast<std::uint64_t>(FenceScope::warp);
        if (instruction.action() != Action::access || !instruction.evaluated) return;
        if (!instruction.outputs.empty() &&
            (instruction.memory.is_volatile || instruction.kind == Kind::atomic)) {
            polls_ = true;
            polling_instructions_.push_back(&instruction);
        }
        accumulates_in_memory_ |= instruction.kind != Kind::load;
    }

    /// The instructions of this loop that the `pending` values are computed from.
    std::set<const Instruction*> sources_of(std::vector<Operand> pending) const {
        std::set<const Instruction*> sources;
        while (!pending.empty()) {
            const Operand next = pending.back();
            pending.pop_back();
            if (!is_written(next)) continue;
            for (const Instruction* writer : writers_.at(next.index)) {
                if (sources.insert(writer).second)
                    for_each_read(*writer, [&](Operand input) { pending.push_back(input); });
            }
        }
        return sources;
    }

    std::set<const Instruction*> sources_of_jumps() const {
        std::vector<Operand> guards;
        for (std::uint32_t index = loop_.first; index <= loop_.last; ++index) {
            if (const auto& guard = graph_.blocks[index].jump.guard) guards.push_back(*guard);
        }
        return sources_of(guards);
    }

    /// Whether it comes from memory, or from a register that an earlier iteration has set.
    bool varies(Operand value) const {
        return std::ranges::any_of(sources_of({value}), [&](const Instruction* source) {
            return source->action() == Action::access ||
                   sources_of(source->inputs).contains(source);
        });
    }

    bool is_written(Operand value) const {
        return !value.is_constant && writers_.contains(value.index);
    }
    bool is_linear(Operand value) const {
        return value.is_constant || !nonlinear_.contains(value.index);
    }

    bool keeps_linear(const Instruction& instruction) const {
        if (instruction.action() != Action::compute ||
            instruction.outputs[0].kind == RegisterClass::predicate ||
            !std::ranges::all_of(instruction.inputs,
                                 [&](Operand input) { return is_linear(input); }))
            return false;
        switch (instruction.op_class) {
            case OpClass::copy:
            case OpClass::resize:
            case OpClass::pack:
            case OpClass::invert:
            case OpClass::add:
            case OpClass::subtract: return true;
            case OpClass::multiply:
            case OpClass::multiply_add:
                return !is_written(instruction.inputs[0]) || !is_written(instruction.inputs[1]);
            case OpClass::shift_left: return !is_written(instruction.inputs[1]);
            default: return false;
        }
    }

    void drop_nonlinear() {
        for (bool changed = true; changed;) {
            changed = false;
            for (const auto& [index, writers] : writers_) {
                if (!std::ranges::all_of(writers, [&](const Instruction* instruction) {
                        return keeps_linear(*instruction);
                    })) {
                    changed |= nonlinear_.insert(index).second;
                }
            }
        }
    }

    const FlowGraph& graph_;
    const Loop& loop_;
    std::map<std::uint32_t, std::vector<const Instruction*>> writers_;
    std::set<std::uint32_t> nonlinear_;
    std::vector<const Instruction*> polling_instructions_;
    bool leaves_early_ = false;
    bool polls_ = false;
    bool accumulates_in_memory_ = false;
};

}  // namespace

/// A branch around a loop counts too: it decides whether a block is long or short.
bool loaded_data_steers_loops(const FlowGraph& graph) {
    if (graph.loops.empty()) return false;
    const std::vector<bool> loaded = find_loaded_values(graph);
    return std::ranges::any_of(graph.blocks, [&](const BasicBlock& block) {
        const std::optional<Operand>& guard = block.jump.guard;
        return guard && !guard->is_constant && loaded[guard->index];
    });
}

void mark_polling_loads(FlowGraph& graph) {
    for (const Loop& loop : graph.loops) {
        const std::span blocks =
            std::span(graph.blocks).subspan(loop.first, loop.last - loop.first + 1);
        const auto yields = [](const BasicBlock& block) {
            return std::ranges::count(block.body, OpClass::yield, &Instruction::op_class) > 0;
        };
        if (std::ranges::none_of(blocks, yields)) continue;
        for (BasicBlock& block : blocks) {
            for (Instruction& instruction : block.body)
                instruction.memory.is_volatile |=
                    instruction.kind == Kind::load && instruction.memory.space == Space::shared;
        }
    }
}

std::map<std::uint32_t, LoopKind> classify_loops(FlowGraph& graph, bool may_skip) {
    std::map<std::uint32_t, LoopKind> kinds;
    if (graph.loops.empty()) return kinds;
    const auto live = find_live_on_entry(graph);
    for (const Loop& loop : graph.loops) {
        const LoopBody body(graph, loop);
        Instruction& jump = graph.blocks[loop.last].jump;
        LoopKind& kind = kinds[loop.last];
        if (body.may_spin()) kind.patience = body.patience();
        const Instruction* test = body.counting_test();
        if (test == nullptr || !may_skip || !body.can_skip(live[loop.first])) continue;
        if (jump.otherwise != no_index && !body.can_skip(live[jump.otherwise])) continue;
        jump.inputs = {test->inputs[0], test->inputs[1]};
        std::ranges::copy_if(live[loop.first], std::back_inserter(kind.counters.emplace()),
                             [&](Operand value) { return body.is_counter(value); });
    }
    return kinds;
}

}  // namespace warpcost::sim
