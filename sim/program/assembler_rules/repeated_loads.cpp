#include <set>
#include <tuple>

#include "sim/program/assembler_rules/dependences.hpp"
#include "sim/program/passes.hpp"

namespace warpcost {

void hide_repeated_shared_loads(FlowGraph& graph) {
    std::vector<std::uint32_t> versions(graph.register_count);
    for (BasicBlock& block : graph.blocks) {
        std::set<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, unsigned>> loaded;
        for (Step& step : block.body) {
            const bool is_plain = step.kind == Kind::load && step.memory.space == Space::shared &&
                                  !step.memory.is_volatile && !step.memory.is_hidden && !step.guard;
            if (is_plain) {
                const Operand address = step.inputs[0];
                const std::uint32_t version =
                    address.is_constant ? nowhere : versions[address.index];
                step.memory.is_hidden =
                    !loaded.insert({address.index, version, step.immediate, step.memory.width()})
                         .second;
            } else if (keeps_memory_order(step)) {
                loaded.clear();
            }
            for (const Operand output : step.outputs) ++versions[output.index];
        }
    }
}

}  // namespace warpcost
