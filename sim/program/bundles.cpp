#include <algorithm>
#include <iterator>
#include <utility>

#include "sim/program/passes.hpp"

namespace warpcost {
namespace {

constexpr std::size_t smallest_bundle = 3;
constexpr std::size_t most_address_registers = 4;

bool can_join(const Step& step) {
    return step.action == Action::access && step.memory.space == Space::shared && !step.evaluated &&
           !step.guard && step.kind != Kind::atomic && !step.memory.is_hidden;
}

class Bundler {
public:
    void rewrite(std::vector<Step>& body) {
        for (Step& step : body) {
            if (can_join(step)) {
                hold(std::move(step));
                continue;
            }
            const auto is_needed = [&](Operand output) { return uses(output); };
            if (step.action == Action::other || step.action == Action::wait ||
                std::ranges::any_of(step.outputs, is_needed))
                release();
            rewritten_.push_back(std::move(step));
        }
        release();
        body = std::exchange(rewritten_, {});
    }

private:
    bool uses(Operand address) const { return std::ranges::count(addresses_, address) > 0; }

    void hold(Step step) {
        const Operand address = step.inputs[0];
        if (!address.is_constant && !uses(address)) {
            if (addresses_.size() == most_address_registers) release();
            addresses_.push_back(address);
        }
        held_.push_back(std::move(step));
    }

    void release() {
        if (held_.size() >= smallest_bundle) {
            Step& bundle = rewritten_.emplace_back(make_step(Action::bundle));
            bundle.id = bundles_++;
            bundle.inputs = addresses_;
            bundle.immediate = held_.size();
            for (Step& step : held_) bundle.delay += std::exchange(step.delay, 0.0F);
        }
        std::ranges::move(held_, std::back_inserter(rewritten_));
        held_.clear();
        addresses_.clear();
    }

    std::vector<Step> rewritten_;
    std::vector<Step> held_;
    std::vector<Operand> addresses_;
    std::uint32_t bundles_ = 0;
};

}  // namespace

void bundle_shared_accesses(FlowGraph& graph) {
    Bundler bundler;
    for (BasicBlock& block : graph.blocks) bundler.rewrite(block.body);
}

}  // namespace warpcost
