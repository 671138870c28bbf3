#pragma once

#include "sim/program/flow_graph.hpp"
#include "sim/program/origins.hpp"

// The passes of compile_program, in their order. Those up to `schedule` do to PTX what the
// assembler would do, as far as that changes a cost. The rest prepare it for the interpreter.

namespace warpcost {

/// Gives a copy of a register that has just been set to a constant that constant instead. Compilers
/// start a counter and a sum from one zero, which would make the sum seem to steer the loop.
void forward_constants(FlowGraph& graph);

/// Drops what nothing uses. An atomic whose result is unused loses its output.
void remove_unused(FlowGraph& graph);

/// Takes away the cost of instructions that the machine does as part of another.
void fuse_machine_costs(FlowGraph& graph);

/// Turns short branches into guards, and joins the blocks that then follow each other.
void predicate_short_branches(FlowGraph& graph);

/// Tells each access its Operation, and each atomic whether its lanes can be served as one.
void describe_operations(FlowGraph& graph, bool is_sass);

/// Orders the blocks so that lanes meet again where they would on the GPU, and finds the loops.
void lay_out(FlowGraph& graph);

/// SASS has no volatile loads from shared memory, but yields in the loops that have them.
void mark_polling_loads(FlowGraph& graph);

Stretch count_issued(const BasicBlock& block, const std::vector<IssuedInstruction>& issued);

/// Inserts the waits of the machine code, and gives steps their delays.
void follow_control_bits(FlowGraph& graph, const std::vector<IssuedInstruction>& issued);

/// In its place: moves independent loads together, inserts the waits for them, and gives steps
/// their delays. `registers` bounds how many loads can be in flight.
void schedule(FlowGraph& graph, const Origins& origins, unsigned registers);

/// Leaves only what steers an address, a guard or a branch to be evaluated.
void keep_steering(FlowGraph& graph, const Origins& origins);

/// Whether global memory that the kernel writes may steer it, whatever is evaluated.
bool writes_steer(FlowGraph& graph, const Origins& origins);

/// Computes once what is the same for every thread of the launch.
void fold_launch_constants(FlowGraph& graph, const Launch& launch);

/// Gathers the accesses to shared memory that move no data into bundles.
void bundle_shared_accesses(FlowGraph& graph);

/// Marks the loops that may spin, and those whose turns can be skipped.
void classify_loops(FlowGraph& graph, Program& program);

/// Renumbers registers, those of the counted loops too, so that a warp needs few.
void allocate_registers(FlowGraph& graph, std::vector<CountedLoop>& loops);

}  // namespace warpcost
