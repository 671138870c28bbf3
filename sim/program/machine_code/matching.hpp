#pragma once

#include <map>
#include <span>

#include "sim/program/flow_graph.hpp"
#include "sim/sass/kernel.hpp"

// Which machine instructions run when a basic block of the PTX does. The assembler's line table
// says where each came from, but it also unrolls loops, keeps slower copies for their last turns,
// moves work out of them, and guards short branches.

namespace warpcost {

/// A step's place in a FlowGraph; a block's jump comes after its body.
struct StepPlace {
    std::uint32_t block = 0;
    std::uint32_t index = 0;

    auto operator<=>(const StepPlace&) const = default;
};

/// The kernel's own steps, by their lines of PTX. Those of called functions are left out.
using StepsByLine = std::map<int, std::vector<StepPlace>>;

/// The machine instructions of a Segment that belong to one loop, or to none.
struct Portion {
    std::uint32_t loop = nowhere;  ///< Among FlowGraph::loops.
    std::uint32_t owner = 0;       ///< The basic block that runs as often as they do.
    unsigned copies = 1;           ///< Turns of that loop that they make.
    std::vector<const sass::Instruction*> code;
};

/// Machine code that runs from end to end.
struct Segment {
    std::span<const sass::Instruction> code;
    std::uint32_t loop = nowhere;  ///< The PTX loop that the machine repeats it for.
    std::vector<Portion> portions;
};

/// Whether the machine's instruction for a step would be sass::Unit::far_memory, or ::order.
bool is_far_access(const Step& step);
bool is_order_point(const Step& step);

template <class Graph>
auto& step_at(Graph& graph, StepPlace place) {
    auto& block = graph.blocks[place.block];
    return place.index < block.body.size() ? block.body[place.index] : block.jump;
}

std::uint32_t innermost_loop(const FlowGraph& graph, std::uint32_t block);

/// The code that usually runs, in its order: without slow paths, and with one copy of each loop.
/// `last_line` is that of the kernel's PTX.
std::vector<Segment> match_machine_code(const sass::Kernel& kernel, const FlowGraph& graph,
                                        const StepsByLine& steps, int last_line);

/// Moves the loads that the machine code has before their loops. True if there were any.
bool hoist_loads(FlowGraph& graph, const std::vector<Segment>& segments);

/// Gives each access its beats, and inserts the steps that play the scripts. That moves the others.
std::vector<Script> write_scripts(FlowGraph& graph, const StepsByLine& steps,
                                  const std::vector<Segment>& segments);

}  // namespace warpcost
