#include <algorithm>
#include <iterator>
#include <utility>

#include "sim/passes/passes.hpp"

namespace warpcost {
namespace {

constexpr std::size_t smallest_bundle = 3;
constexpr std::size_t most_address_registers = 4;

bool can_join(const Instruction& step) {
    return step.action() == Action::access && step.memory.space == Space::shared &&
           !step.evaluated && !step.guard && step.kind != Kind::atomic && !step.memory.is_hidden &&
           !step.memory.is_bulk();
}

class Bundler {
public:
    void rewrite(std::vector<Instruction>& body) {
        for (Instruction& step : body) {
            if (can_join(step)) {
                hold(std::move(step));
                continue;
            }
            const auto is_needed = [&](Operand output) { return uses(output); };
            if (step.action() == Action::other || step.action() == Action::wait ||
                std::ranges::any_of(step.outputs, is_needed))
                release();
            rewritten_.push_back(std::move(step));
        }
        release();
        body = std::exchange(rewritten_, {});
    }

private:
    bool uses(Operand address) const { return std::ranges::count(addresses_, address) > 0; }

    void hold(Instruction step) {
        const Operand address = step.inputs[0];
        if (!address.is_constant && !uses(address)) {
            if (addresses_.size() == most_address_registers) release();
            addresses_.push_back(address);
        }
        held_.push_back(std::move(step));
    }

    void release() {
        if (held_.size() >= smallest_bundle) {
            Instruction& bundle = rewritten_.emplace_back(Instruction{.kind = Kind::bundle});
            bundle.inputs = addresses_;
            bundle.immediate = held_.size();
        }
        std::ranges::move(held_, std::back_inserter(rewritten_));
        held_.clear();
        addresses_.clear();
    }

    std::vector<Instruction> rewritten_;
    std::vector<Instruction> held_;
    std::vector<Operand> addresses_;
};

}  // namespace

void bundle_shared_accesses(FlowGraph& graph) {
    Bundler bundler;
    for (BasicBlock& block : graph.blocks) bundler.rewrite(block.body);
}

}  // namespace warpcost
