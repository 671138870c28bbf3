#include <algorithm>

#include "sim/program/machine_code/matching.hpp"
#include "sim/program/passes.hpp"
#include "sim/program/step_traits.hpp"

namespace warpcost {
namespace {

/// The lines of PTX that are the kernel's own, and not a called function's.
struct OwnLines {
    int first = 0;
    int last = 0;

    bool has(const Step& step) const {
        return first <= step.where.ptx_line && step.where.ptx_line <= last;
    }
};

StepsByLine steps_by_line(const FlowGraph& graph, OwnLines own) {
    StepsByLine steps;
    for (std::uint32_t block = 0; block < graph.blocks.size(); ++block) {
        for (std::uint32_t index = 0; index <= graph.blocks[block].body.size(); ++index) {
            const Step& step = step_at(graph, {block, index});
            if (own.has(step)) steps[step.where.ptx_line].push_back({block, index});
        }
    }
    return steps;
}

/// Those would never be waited for. The tables of the maths library are read-only, and do no harm.
bool has_accesses_in_calls(const FlowGraph& graph, OwnLines own) {
    bool found = false;
    graph.for_each_step([&](const Step& step) {
        const Space space = step.memory.space;
        found |= !own.has(step) && is_far_access(step) && space != Space::local &&
                 step.memory.hint != CacheHint::read_only;
    });
    return found;
}

/// Called functions keep their estimates, as do shuffles and matrix products everywhere.
void keep_only_called_costs(BasicBlock& block, Stretch& stretch, OwnLines own) {
    constexpr float cycles_per_called_instruction = 4;
    constexpr std::array counted{Pipe::alu, Pipe::fma, Pipe::half, Pipe::fp64, Pipe::special};
    stretch.machine_instructions = 0;
    for (const Pipe pipe : counted) stretch.by_pipe[static_cast<std::size_t>(pipe)] = 0;
    for (const Step& step : block.body) {
        if (own.has(step) && !is_routine(step)) continue;
        stretch.machine_instructions += machine_instructions(step);
        for (const Pipe pipe : counted) {
            const auto k = static_cast<std::size_t>(pipe);
            stretch.by_pipe[k] += step.cost.instructions[k];
        }
    }
    block.jump.delay = cycles_per_called_instruction * stretch.machine_instructions;
}

void charge_portion(Stretch& stretch, const Portion& portion) {
    std::map<sass::Unit, float> counts;
    const float share = 1.0F / static_cast<float>(portion.copies);
    for (const sass::Instruction* one : portion.code) counts[one->unit] += share;
    const auto add = [&](Pipe pipe, float count) {
        stretch.by_pipe[static_cast<std::size_t>(pipe)] += count;
    };
    const float products = counts[sass::Unit::multiply];
    add(Pipe::alu, counts[sass::Unit::alu]);
    add(Pipe::fma, products + std::max(products, counts[sass::Unit::fma]));
    add(Pipe::half, counts[sass::Unit::half]);
    add(Pipe::fp64, counts[sass::Unit::fp64]);
    add(Pipe::special, counts[sass::Unit::special]);
    stretch.machine_instructions += static_cast<float>(portion.code.size()) * share;
}

}  // namespace

bool follow_machine_code(FlowGraph& graph, const Launch& launch, Program& program) {
    const std::vector<ptx::Instruction>& body = launch.kernel().body;
    if (!launch.machine_code || body.empty()) return false;
    const OwnLines own{body.front().where.ptx_line, body.back().where.ptx_line};
    if (has_accesses_in_calls(graph, own)) return false;

    StepsByLine steps = steps_by_line(graph, own);
    std::vector<Segment> segments =
        match_machine_code(*launch.machine_code, graph, steps, own.last);
    if (segments.empty()) return false;
    if (hoist_loads(graph, segments)) {
        steps = steps_by_line(graph, own);
        segments = match_machine_code(*launch.machine_code, graph, steps, own.last);
    }

    for (BasicBlock& block : graph.blocks)
        keep_only_called_costs(block, program.stretches[block.jump.id], own);
    for (const Segment& segment : segments) {
        for (const Portion& portion : segment.portions)
            charge_portion(program.stretches[graph.blocks[portion.owner].jump.id], portion);
    }
    program.scripts = write_scripts(graph, steps, segments);
    return true;
}

}  // namespace warpcost
