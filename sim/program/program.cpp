#include "sim/program/program.hpp"

#include <utility>

#include "sim/decode/decode.hpp"
#include "sim/program/passes.hpp"
#include "sim/program/step_traits.hpp"

namespace warpcost {
namespace {

/// What the assembler aims at when nothing asks for more.
constexpr unsigned usual_registers = 32;

/// Sums up each basic block while all its instructions are still there.
std::vector<Stretch> number_stretches(FlowGraph& graph) {
    std::vector<Stretch> stretches;
    Stretch whole_block;
    graph.for_each_step([&](Step& step) {
        whole_block.machine_instructions += machine_instructions(step);
        for (std::size_t pipe = 0; pipe < pipe_count; ++pipe)
            whole_block.by_pipe[pipe] += step.cost.instructions[pipe];
        if (step.action != Action::jump && step.action != Action::count) return;
        step.id = stretches.size();
        stretches.push_back(step.action == Action::jump ? std::exchange(whole_block, {})
                                                        : Stretch{});
        stretches.back().ptx_instructions = step.ptx_instructions;
    });
    return stretches;
}

void guess_targets(FlowGraph& graph, const Origins& origins) {
    graph.for_each_step([&](Step& step) {
        if (step.action == Action::access) step.likely_target = origins.sole_target(step);
    });
}

void flatten_into(Program& program, FlowGraph& graph) {
    std::vector<std::uint32_t> starts;
    std::uint32_t length = 0;
    for (const BasicBlock& block : graph.blocks) {
        starts.push_back(length);
        length += block.body.size() + 1;
    }
    program.steps.reserve(length);
    graph.for_each_step([&](Step& step) {
        if (step.taken != nowhere) step.taken = starts[step.taken];
        if (step.otherwise != nowhere) step.otherwise = starts[step.otherwise];
        if (step.sync != WarpSync::none) step.action = Action::sync;
        if (step.action == Action::access) {
            step.id = program.accesses.size();
            program.accesses.push_back(program.steps.size());
        }
        program.steps.push_back(std::move(step));
    });
    program.register_count = graph.register_count;
    program.constants = std::move(graph.constants);
}

}  // namespace

Program compile_program(const Launch& launch, Evaluation evaluation) {
    DecodedKernel kernel = decode(launch);
    Program program{.variables = std::move(kernel.variables),
                    .faults = std::move(kernel.faults),
                    .warnings = std::move(kernel.warnings),
                    .shared_bytes = kernel.shared_bytes,
                    .local_bytes = kernel.local_bytes,
                    .computes_everything = evaluation == Evaluation::everything};
    FlowGraph graph = build_flow_graph(kernel);
    forward_constants(graph);
    remove_unused(graph);
    if (launch.stack_frame == Bytes{}) promote_local_arrays(graph);
    fuse_machine_costs(graph);
    predicate_short_branches(graph);
    if (launch.cubin) {  // These imitate ptxas.
        hide_repeated_shared_loads(graph);
        widen_shared_accesses(graph);
    }
    lay_out(graph);

    const Origins origins(graph, launch);
    guess_targets(graph, origins);
    describe_operations(graph);
    program.stretches = number_stretches(graph);
    program.blocks_interact = writes_steer(graph, origins);
    if (!program.computes_everything) {
        if (!follow_machine_code(graph, launch, program))
            schedule(graph, origins, launch.registers.value_or(usual_registers));
        keep_steering(graph, origins);
    }
    fold_launch_constants(graph, launch);
    bundle_shared_accesses(graph);
    classify_loops(graph, program);
    allocate_registers(graph, program.counted_loops);
    flatten_into(program, graph);
    return program;
}

}  // namespace warpcost
