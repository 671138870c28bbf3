#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "sim/ir/data_flow.hpp"
#include "sim/ir/traits.hpp"
#include "sim/passes/passes.hpp"
#include "sim/passes/tensor_maps.hpp"

namespace warpcost {
namespace {

/// A set of steps that is closed under "is needed to compute".
class Slice {
public:
    explicit Slice(FlowGraph& graph)
        : definitions_(find_definitions(graph)), needed_(graph.register_count) {}

    bool has(const Instruction& step) const { return steps_.contains(&step); }
    bool needs(Operand operand) const { return operand.is_constant || needed_[operand.index]; }

    void need(Operand operand) {
        if (needs(operand)) return;
        needed_[operand.index] = true;
        for (const Instruction* step : definitions_[operand.index]) add(*step);
    }

    void add(const Instruction& step) {
        if (steps_.insert(&step).second) unexplored_.push_back(&step);
    }

    /// Follows what the added steps read, and shows each of them to `visit`, which may add more.
    template <class Visit>
    void close(Visit visit) {
        while (!unexplored_.empty()) {
            const Instruction& step = *unexplored_.back();
            unexplored_.pop_back();
            for_each_read(step, [&](Operand input) { need(input); });
            visit(step);
        }
    }

    /// The writes to global memory that are in it only for the tensor maps that they build.
    std::unordered_set<const Instruction*> map_writes;

private:
    Definitions definitions_;
    std::vector<bool> needed_;
    std::unordered_set<const Instruction*> steps_;
    std::vector<const Instruction*> unexplored_;
};

bool writes_memory(const Instruction& step) {
    return step.kind == Kind::store || step.kind == Kind::atomic;
}

/// By basic block: whether control can get there from `start`.
std::vector<bool> reachable_from(const FlowGraph& graph, std::uint32_t start) {
    std::vector<bool> reached(graph.blocks.size());
    reached[start] = true;
    for (std::uint32_t block = start; block < reached.size(); ++block) {
        if (!reached[block]) continue;
        for (const std::uint32_t next : graph.blocks[block].successors()) reached[next] = true;
    }
    return reached;
}

/// The computations that wait for a member mask.
class Exchanges {
public:
    explicit Exchanges(const FlowGraph& graph) : graph_(graph) {
        for (std::uint32_t block = 0; block < graph.blocks.size(); ++block) {
            for (const Instruction& step : graph.blocks[block].body) {
                if (step.sync == WarpSync::members && step.kind == Kind::compute)
                    blocks_[&step] = block;
            }
        }
    }

    /// Lanes in another arm of a branch give their operands through their own copy of `reader`.
    void add_other_arms(const Instruction& reader, Slice& slice) {
        if (!blocks_.contains(&reader)) return;
        for (const auto& entry : blocks_) {
            const Instruction& other = *entry.first;
            if (!slice.has(other) && are_copies(reader, other) && are_in_two_arms(reader, other))
                slice.add(other);
        }
    }

private:
    bool are_in_two_arms(const Instruction& a, const Instruction& b) {
        const auto [first, second] = std::minmax(blocks_.at(&a), blocks_.at(&b));
        if (first == second)
            return a.guard && b.guard && (a.guard != b.guard || a.guard_negated != b.guard_negated);
        if (!reachable_.contains(first)) reachable_[first] = reachable_from(graph_, first);
        return !reachable_[first][second];
    }

    const FlowGraph& graph_;
    std::unordered_map<const Instruction*, std::uint32_t> blocks_;
    std::unordered_map<std::uint32_t, std::vector<bool>> reachable_;
};

/// What decides which lanes wait at a step, and for which.
std::vector<Operand> sync_operands(const Instruction& step) {
    std::vector<Operand> operands;
    if (step.sync == WarpSync::members) operands.push_back(step.inputs.back());
    if (step.sync != WarpSync::none && step.guard) operands.push_back(*step.guard);
    return operands;
}

void need_sync_operands(const Instruction& step, const std::vector<bool>& loaded, Slice& slice) {
    for (const Operand operand : sync_operands(step)) {
        if (!slice.needs(operand) && !loaded[operand.index]) slice.need(operand);
    }
}

/// Lanes still wait at an exchange whose result steers nothing, unless only loaded data could tell
/// which ones. Then none waits at its copies either.
void drop_unknown_syncs(FlowGraph& graph, const Slice& slice) {
    const auto is_known = [&](Operand operand) { return slice.needs(operand); };
    graph.for_each_instruction([&](Instruction& unknown) {
        if (std::ranges::all_of(sync_operands(unknown), is_known)) return;
        graph.for_each_instruction([&](Instruction& step) {
            if (&step != &unknown && !slice.has(step) && are_copies(step, unknown))
                step.sync = WarpSync::none;
        });
        unknown.sync = WarpSync::none;
    });
}

/// An aligned instruction is outside all divergent branches, so lanes come to it apart only after
/// some of them have polled. They are then together for the rest of the basic block.
void drop_needless_alignment(FlowGraph& graph) {
    bool polls = false;
    graph.for_each_instruction([&](const Instruction& step) {
        polls |= (step.kind == Kind::fence && step.sync == WarpSync::none) ||
                 step.memory.is_volatile || (step.kind == Kind::atomic && !step.outputs.empty());
    });
    for (BasicBlock& block : graph.blocks) {
        bool is_together = !polls;
        for (Instruction& step : block.body) {
            if (step.sync != WarpSync::aligned) continue;
            if (is_together) step.sync = WarpSync::none;
            is_together |= !step.guard;
        }
    }
}

/// The code that a division or a root has for rare numbers. It is taken never to run unless its
/// result steers, since telling would need all the data that the kernel computes with.
struct SlowPath {
    std::uint32_t fork = 0;
    std::vector<std::uint32_t> blocks;
};

std::vector<std::uint32_t> visit_from(const FlowGraph& graph, std::uint32_t start,
                                      std::vector<bool>& seen, bool takes_slow_paths) {
    std::vector<std::uint32_t> found;
    const auto reach = [&](std::uint32_t block) {
        if (block == no_index || seen[block]) return;
        seen[block] = true;
        found.push_back(block);
    };
    reach(start);
    for (std::size_t done = 0; done < found.size();) {
        const Instruction& jump = graph.blocks[found[done++]].jump;
        reach(jump.taken);
        if (takes_slow_paths || !jump.skips_slow_path) reach(jump.otherwise);
    }
    return found;
}

std::vector<SlowPath> find_slow_paths(const FlowGraph& graph, std::vector<bool>& runs) {
    std::vector<SlowPath> paths;
    for (const std::uint32_t block : visit_from(graph, 0, runs, false)) {
        const Instruction& jump = graph.blocks[block].jump;
        if (!jump.skips_slow_path) continue;
        std::vector<bool> seen = runs;
        paths.push_back({block, visit_from(graph, jump.otherwise, seen, true)});
    }
    return paths;
}

/// Adds what the kernel's own tensor maps are built from.
void add_map_building(const FlowGraph& graph, const Origins& origins,
                      std::vector<const Instruction*>& idle_writes, Slice& slice) {
    const MapBuilding building(graph, origins);
    const auto add_writes = [&](auto feeds) {
        std::erase_if(idle_writes, [&](const Instruction* write) {
            if (!feeds(*write)) return false;
            slice.add(*write);
            return true;
        });
    };
    for (const Instruction* map_read : building.map_reads()) {
        add_writes([&](const Instruction& write) {
            return building.may_publish(write, *map_read) && slice.map_writes.insert(&write).second;
        });
    }
    slice.close([&](const Instruction& reader) {
        if (reader.kind != Kind::load && reader.kind != Kind::atomic) return;
        if (reader.memory.space == Space::shared)
            return add_writes([&](const auto& write) { return building.may_stage(write, reader); });
        if (slice.map_writes.contains(&reader)) return;
        const auto is_seen = [&](const Instruction& write) {
            return origins.may_overlap(reader, write);
        };
        std::erase_if(slice.map_writes, [&](const Instruction* write) { return is_seen(*write); });
        add_writes(is_seen);
    });
}

Slice steering_slice(FlowGraph& graph, const Origins& origins) {
    Slice slice(graph);
    const std::vector<bool> loaded = find_loaded_values(graph);
    std::vector<const Instruction*> idle_writes;
    const auto add_roots = [&](const Instruction& step) {
        // A short arm of mere arithmetic is not worth loading data for; it then counts as taken.
        if (step.action() == Action::count && step.guard && !slice.needs(*step.guard) &&
            !loaded[step.guard->index])
            slice.need(*step.guard);
        need_sync_operands(step, loaded, slice);
        if (step.action() == Action::other) slice.add(step);
        if (step.action() != Action::access) return;
        // Only its map knows the buffer of a tensor store, so the simulation checks that it is none
        // that steers.
        const bool stores_tensor = step.memory.tensor_rank != 0 && !step.memory.is_hidden;
        if (writes_memory(step) && !stores_tensor) idle_writes.push_back(&step);
        if (step.memory.is_hidden) return;
        for (unsigned k = 0; k < step.memory.address_inputs(); ++k) slice.need(step.inputs[k]);
        if (step.guard) slice.need(*step.guard);
    };
    std::vector<bool> runs(graph.blocks.size());
    std::vector<SlowPath> idle_paths = find_slow_paths(graph, runs);
    for (std::uint32_t index = 0; index < graph.blocks.size(); ++index) {
        if (!runs[index]) continue;
        std::ranges::for_each(graph.blocks[index].body, add_roots);
        if (!graph.blocks[index].jump.skips_slow_path) slice.add(graph.blocks[index].jump);
    }
    const auto take_if_it_steers = [&](const SlowPath& path) {
        const auto steers = [&](std::uint32_t block) {
            return std::ranges::any_of(graph.blocks[block].body,
                                       [&](const Instruction& step) { return slice.has(step); });
        };
        if (std::ranges::none_of(path.blocks, steers)) return false;
        slice.add(graph.blocks[path.fork].jump);
        for (const std::uint32_t block : path.blocks) {
            std::ranges::for_each(graph.blocks[block].body, add_roots);
            slice.add(graph.blocks[block].jump);
        }
        return true;
    };
    Exchanges exchanges(graph);
    do {
        slice.close([&](const Instruction& reader) {
            exchanges.add_other_arms(reader, slice);
            if (reader.kind != Kind::load && reader.kind != Kind::atomic) return;
            if (reads_tensor_map(reader)) return;
            std::erase_if(idle_writes, [&](const Instruction* write) {
                const bool feeds = origins.may_overlap(reader, *write);
                if (feeds) slice.add(*write);
                return feeds;
            });
        });
    } while (std::erase_if(idle_paths, take_if_it_steers) > 0);
    add_map_building(graph, origins, idle_writes, slice);
    return slice;
}

void cut_slow_paths(FlowGraph& graph, const Slice& slice) {
    for (BasicBlock& block : graph.blocks) {
        if (slice.has(block.jump)) continue;
        block.jump.guard.reset();
        block.jump.otherwise = block.jump.taken;
    }
    std::vector<bool> runs(graph.blocks.size());
    visit_from(graph, 0, runs, true);
    for (std::size_t block = 0; block < runs.size(); ++block) {
        if (!runs[block]) graph.blocks[block].body.clear();
    }
}

/// Removes the steps that are not `evaluated` and that `can_go`.
template <class Test>
void sweep_instructions(FlowGraph& graph, Test can_go) {
    for (BasicBlock& block : graph.blocks) {
        std::erase_if(block.body,
                      [&](const Instruction& step) { return !step.evaluated && can_go(step); });
    }
}

}  // namespace

void remove_unused(FlowGraph& graph) {
    drop_needless_alignment(graph);
    Slice slice(graph);
    graph.for_each_instruction([&](const Instruction& step) {
        const bool only_yields =
            step.kind == Kind::compute || (step.kind == Kind::load && !step.memory.is_volatile);
        if (!only_yields || step.sync != WarpSync::none) slice.add(step);
    });
    slice.close([](const Instruction&) {});
    graph.for_each_instruction([&](Instruction& step) {
        step.evaluated = slice.has(step);
        const auto is_needed = [&](Operand output) { return slice.needs(output); };
        if (step.kind == Kind::atomic && std::ranges::none_of(step.outputs, is_needed))
            step.outputs.clear();
    });
    sweep_instructions(graph, [](const Instruction&) { return true; });
}

void keep_steering(FlowGraph& graph, const Origins& origins) {
    const Slice slice = steering_slice(graph, origins);
    drop_unknown_syncs(graph, slice);
    cut_slow_paths(graph, slice);
    graph.for_each_instruction([&](Instruction& step) {
        if (step.action() == Action::count && step.guard && !slice.needs(*step.guard))
            step.guard.reset();
        if (step.action() != Action::compute && step.action() != Action::access) return;
        step.evaluated = slice.has(step);
        step.memory.builds_map = slice.map_writes.contains(&step);
        if (step.evaluated) return;
        if (step.action() == Action::access) step.inputs.resize(step.memory.address_inputs());
        if (step.sync == WarpSync::members) step.inputs = {step.inputs.back()};
        step.outputs.clear();
    });
    sweep_instructions(graph, [](const Instruction& step) {
        if (step.sync != WarpSync::none) return false;
        return step.action() == Action::compute || step.memory.is_hidden ||
               reads_fixed_parameter(step);
    });
}

bool writes_steer(FlowGraph& graph, const Origins& origins) {
    const Slice slice = steering_slice(graph, origins);
    bool found = false;
    graph.for_each_instruction([&](const Instruction& step) {
        found |= writes_memory(step) && slice.has(step) && origins.may_be_global(step) &&
                 !slice.map_writes.contains(&step) && step.memory.content != Content::mbarrier;
    });
    return found;
}

}  // namespace warpcost
