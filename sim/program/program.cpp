#include "sim/program/program.hpp"

#include <utility>

#include "sim/decode/decode.hpp"
#include "sim/lift/lift.hpp"
#include "sim/program/passes.hpp"
#include "sim/program/ssa/ssa.hpp"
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

std::vector<Stretch> number_stretches(FlowGraph& graph,
                                      const std::vector<IssuedInstruction>& issued) {
    std::vector<Stretch> stretches;
    for (BasicBlock& block : graph.blocks) {
        block.jump.id = stretches.size();
        stretches.push_back(count_issued(block, issued));
    }
    return stretches;
}

void guess_targets(FlowGraph& graph, const Origins& origins, const Program& program,
                   const Launch& launch) {
    const auto spills = std::ranges::find(program.variables, spills_name, &PlacedVariable::name);
    graph.for_each_step([&](Step& step) {
        if (step.action != Action::access) return;
        step.likely_target = step.memory.is_spill
                                 ? launch.buffers.size() + (spills - program.variables.begin())
                                 : origins.sole_target(step);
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

FlowGraph prepare_ptx(DecodedKernel& kernel) {
    FlowGraph graph = build_flow_graph(kernel);
    forward_constants(graph);
    remove_unused(graph);
    fuse_machine_costs(graph);
    predicate_short_branches(graph);
    lay_out(graph);
    return graph;
}

FlowGraph prepare_sass(DecodedKernel& kernel) {
    FlowGraph graph = build_flow_graph(kernel);
    join_blocks(graph);
    lay_out(graph);
    mark_polling_loads(graph);
    SsaForm form = enter_ssa(graph, kernel.machine_registers);
    fuse_pairs(graph, form);
    leave_ssa(graph, std::move(form));
    return graph;
}

void refuse_unknown_values(const FlowGraph& graph, const Program& program) {
    graph.for_each_step([&](const Step& step) {
        if (step.algebra == Algebra::unknown)
            fail<CannotLift>("an address or a branch depends on {}",
                             program.faults[step.immediate].message);
    });
}

Program compile(DecodedKernel kernel, const Launch& launch, Evaluation evaluation) {
    FlowGraph graph = kernel.issued.empty() ? prepare_ptx(kernel) : prepare_sass(kernel);
    Program program{.variables = std::move(kernel.variables),
                    .faults = std::move(kernel.faults),
                    .warnings = std::move(kernel.warnings),
                    .shared_bytes = kernel.shared_bytes,
                    .shared_reserved = kernel.shared_reserved,
                    .uses_reserved_shared = kernel.uses_reserved_shared,
                    .local_bytes = kernel.local_bytes,
                    .issued = std::move(kernel.issued),
                    .computes_everything = evaluation == Evaluation::everything};
    const Origins origins(graph, launch);
    guess_targets(graph, origins, program, launch);
    describe_operations(graph, program.is_sass());
    program.stretches =
        program.is_sass() ? number_stretches(graph, program.issued) : number_stretches(graph);
    program.blocks_interact = writes_steer(graph, origins);
    if (!program.computes_everything) {
        if (program.is_sass()) {
            follow_control_bits(graph, program.issued);
        } else {
            schedule(graph, origins, launch.registers.value_or(usual_registers));
        }
        keep_steering(graph, origins);
        refuse_unknown_values(graph, program);
    }
    fold_launch_constants(graph, launch);
    bundle_shared_accesses(graph);
    classify_loops(graph, program);
    allocate_registers(graph, program.counted_loops);
    flatten_into(program, graph);
    return program;
}

}  // namespace

Program compile_ptx(const Launch& launch, Evaluation evaluation) {
    return compile(decode(launch), launch, evaluation);
}

Program compile_program(const Launch& launch, Evaluation evaluation) {
    if (!launch.machine_code) return compile_ptx(launch, evaluation);
    try {
        return compile(lift(launch), launch, evaluation);
    } catch (const CannotLift& obstacle) {
        Program program = compile_ptx(launch, evaluation);
        program.why_not_lifted = obstacle.what();
        return program;
    }
}

}  // namespace warpcost
