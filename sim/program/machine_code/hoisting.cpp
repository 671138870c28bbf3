// The assembler can move a load whose address never changes out of a loop, which saves requests.

#include <algorithm>
#include <set>

#include "sim/program/machine_code/matching.hpp"

namespace warpcost {
namespace {

/// Moves steps from a loop's first block to the end of the only block that leads into the loop.
class Hoister {
public:
    Hoister(FlowGraph& graph, const Loop& loop) : body_(graph.blocks[loop.first].body) {
        for (std::uint32_t block = loop.first; block <= loop.last; ++block) {
            for (const Step& step : graph.blocks[block].body) {
                for (const Operand output : step.outputs) ++writes_[output.index];
            }
        }
    }

    /// Also moves what the loads need, and nothing if that changes from turn to turn.
    bool move_to(std::vector<Step>& before, const std::set<int>& load_lines) {
        std::vector<bool> moves = find_invariant(load_lines);
        std::set<std::uint32_t> needed;
        for (std::size_t at = body_.size(); at-- > 0;) {
            const Step& step = body_[at];
            const auto is_needed = [&](Operand output) { return needed.contains(output.index); };
            moves[at] =
                moves[at] && (is_far_access(step) || std::ranges::any_of(step.outputs, is_needed));
            if (moves[at]) for_each_read(step, [&](Operand input) { needed.insert(input.index); });
        }
        std::vector<Step> staying;
        for (std::size_t at = 0; at < body_.size(); ++at)
            (moves[at] ? before : staying).push_back(std::move(body_[at]));
        body_ = std::move(staying);
        return std::ranges::count(moves, true) > 0;
    }

private:
    std::vector<bool> find_invariant(const std::set<int>& load_lines) {
        std::vector<bool> invariant;
        std::set<std::uint32_t> read;
        for (const Step& step : body_) {
            bool holds = !step.guard && step.sync == WarpSync::none &&
                         (step.action == Action::compute ||
                          (step.kind == Kind::load && load_lines.contains(step.where.ptx_line)));
            for_each_read(step, [&](Operand input) {
                holds &= writes_[input.index] == 0;
                read.insert(input.index);
            });
            for (const Operand output : step.outputs)
                holds &= writes_[output.index] == 1 && !read.contains(output.index);
            for (const Operand output : step.outputs) writes_[output.index] -= holds ? 1 : 0;
            invariant.push_back(holds);
        }
        return invariant;
    }

    std::vector<Step>& body_;
    std::map<std::uint32_t, unsigned>
        writes_;  ///< By register, of the steps that may have to stay.
};

}  // namespace

bool hoist_loads(FlowGraph& graph, const std::vector<Segment>& segments) {
    std::map<std::uint32_t, std::set<int>> accesses;  // Their lines, by the loop that has them.
    for (const Segment& segment : segments) {
        for (const Portion& portion : segment.portions) {
            for (const sass::Instruction* one : portion.code) {
                if (one->unit == sass::Unit::far_memory)
                    accesses[portion.loop].insert(one->ptx_line);
            }
        }
    }
    const auto predecessors = graph.predecessors();
    bool has_moved = false;
    for (std::uint32_t number = 0; number < graph.loops.size(); ++number) {
        const Loop& loop = graph.loops[number];
        const std::vector<std::uint32_t>& ways_in = predecessors[loop.first];
        if (ways_in.size() != 2 || ways_in[0] >= loop.first) continue;
        BasicBlock& entrance = graph.blocks[ways_in[0]];
        if (entrance.jump.guard || std::ranges::any_of(entrance.body, is_order_point)) continue;
        std::set<int> moved = accesses[innermost_loop(graph, ways_in[0])];
        std::erase_if(moved, [&](int line) { return accesses[number].contains(line); });
        has_moved |= Hoister(graph, loop).move_to(entrance.body, moved);
    }
    return has_moved;
}

}  // namespace warpcost
