#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "sim/program/passes.hpp"

namespace warpcost {
namespace {

constexpr unsigned widest_access = 16;

/// What is known of each value's low bits: it is `remainder` modulo the power of two `modulus`.
class LowBits {
public:
    struct Known {
        unsigned modulus = 0;  ///< Zero until a definition has been seen.
        unsigned remainder = 0;

        bool operator==(const Known&) const = default;
        unsigned factor() const { return remainder == 0 ? modulus : remainder & -remainder; }
    };

    explicit LowBits(const FlowGraph& graph)
        : constants_(graph.constants), registers_(graph.register_count) {
        until_stable(graph, [&](const Step& step) {
            const Known result = result_of(step);
            bool changed = false;
            for (const Operand output : step.outputs) {
                Known& known = registers_[output.index];
                const Known merged = either(known, result);
                changed |= merged != known;
                known = merged;
            }
            return changed;
        });
    }

    bool is_aligned(const Step& access, unsigned width) const {
        const Known base = of(access.inputs[0]);
        return base.modulus >= width && (base.remainder + access.immediate) % width == 0;
    }

private:
    static Known reduced(unsigned modulus, std::uint64_t value) {
        modulus = std::min(modulus, widest_access);
        return modulus == 0 ? Known{} : Known{modulus, static_cast<unsigned>(value % modulus)};
    }
    static Known sum(Known a, Known b) {
        return reduced(std::min(a.modulus, b.modulus), a.remainder + b.remainder);
    }
    static Known product(Known a, Known b) { return reduced(a.factor() * b.factor(), 0); }
    static Known either(Known a, Known b) {
        if (a.modulus == 0 || b.modulus == 0) return a.modulus == 0 ? b : a;
        const unsigned differing = std::min(a.modulus, b.modulus) | (a.remainder ^ b.remainder);
        return reduced(differing & -differing, a.remainder);
    }

    Known of(Operand operand) const {
        return operand.is_constant ? reduced(widest_access, constants_[operand.index].bits)
                                   : registers_[operand.index];
    }

    Known result_of(const Step& step) const {
        const auto input = [&](std::size_t k) { return of(step.inputs[k]); };
        switch (step.algebra) {
            case Algebra::copy:
            case Algebra::resize: return input(0);
            case Algebra::add: return sum(input(0), input(1));
            case Algebra::subtract:
            case Algebra::mask:
            case Algebra::logic:
                return step.inputs.size() == 2
                           ? reduced(std::min(input(0).factor(), input(1).factor()), 0)
                           : Known{1, 0};
            case Algebra::multiply: return product(input(0), input(1));
            case Algebra::multiply_add: return sum(product(input(0), input(1)), input(2));
            case Algebra::shift_left: {
                const Operand amount = step.inputs[1];
                const std::uint64_t bits = amount.is_constant ? constants_[amount.index].bits : 0;
                return reduced(input(0).factor() << std::min<std::uint64_t>(bits, 4), 0);
            }
            default: return {1, 0};
        }
    }

    const std::vector<Constant>& constants_;
    std::vector<Known> registers_;
};

bool is_plain_shared(const Step& step) {
    const MemoryOperand& memory = step.memory;
    return (step.kind == Kind::load || step.kind == Kind::store) && memory.space == Space::shared &&
           !memory.is_volatile && !memory.is_hidden && !step.guard && memory.element_bytes >= 4;
}

/// Joins pairs of accesses of `width` bytes. A pair of loads moves up to its first, and a pair of
/// stores down to its last, which is sound where each register is written once.
class PairJoiner {
public:
    PairJoiner(const LowBits& low_bits, const Definitions& definitions, unsigned width)
        : low_bits_(low_bits), definitions_(definitions), width_(width) {}

    void visit(Step& step) {
        const Space space = step.memory.space;
        const bool is_shared =
            step.action == Action::access && (space == Space::shared || space == Space::generic);
        if (step.action == Action::other || (is_shared && !may_pass(step))) unpaired_.clear();
        if (step.evaluated && is_plain_shared(step) && step.memory.width() == width_ &&
            has_settled_data(step))
            pair_up(step);
        for (const Operand output : step.outputs) {
            unpaired_.erase(unpaired_.lower_bound({false, output.index, 0}),
                            unpaired_.upper_bound({false, output.index, ~0ULL}));
        }
    }

private:
    /// Loads pass loads; a store passes only stores through the same register.
    bool may_pass(const Step& step) const {
        if (unpaired_.empty()) return true;
        const Step& earlier = *unpaired_.begin()->second;
        return is_plain_shared(step) && step.kind == earlier.kind &&
               (step.kind == Kind::load ||
                (step.inputs[0] == earlier.inputs[0] && step.memory.width() == width_ &&
                 has_settled_data(step)));
    }

    bool has_settled_data(const Step& step) const {
        const auto is_settled = [&](Operand data) {
            return data.is_constant || definitions_[data.index].size() == 1;
        };
        return std::ranges::all_of(step.outputs, is_settled) &&
               std::all_of(step.inputs.begin() + 1, step.inputs.end(), is_settled);
    }

    void pair_up(Step& step) {
        const Operand base = step.inputs[0];
        const bool is_low = low_bits_.is_aligned(step, 2 * width_);
        const std::uint64_t wanted = is_low ? step.immediate + width_ : step.immediate - width_;
        const auto found = unpaired_.find({base.is_constant, base.index, wanted});
        Step* earlier = found == unpaired_.end() ? nullptr : found->second;
        if (earlier == nullptr || earlier->memory.element_bytes != step.memory.element_bytes ||
            earlier->memory.sign_extends != step.memory.sign_extends ||
            !(is_low || low_bits_.is_aligned(*earlier, 2 * width_))) {
            unpaired_[{base.is_constant, base.index, step.immediate}] = &step;
            return;
        }
        unpaired_.erase(found);
        unpaired_.erase({base.is_constant, base.index, step.immediate});
        Step joined = is_low ? step : *earlier;
        const Step& high = is_low ? *earlier : step;
        joined.outputs.insert(joined.outputs.end(), high.outputs.begin(), high.outputs.end());
        joined.inputs.insert(joined.inputs.end(), high.inputs.begin() + 1, high.inputs.end());
        joined.memory.elements *= 2;
        const bool is_load = step.kind == Kind::load;
        (is_load ? step : *earlier).evaluated = false;
        (is_load ? *earlier : step) = std::move(joined);
    }

    const LowBits& low_bits_;
    const Definitions& definitions_;
    unsigned width_;
    std::map<std::tuple<bool, std::uint32_t, std::uint64_t>, Step*> unpaired_;  ///< By address.
};

}  // namespace

void widen_shared_accesses(FlowGraph& graph) {
    if (std::ranges::none_of(graph.blocks, [](const BasicBlock& block) {
            return std::ranges::any_of(block.body, is_plain_shared);
        }))
        return;
    const LowBits low_bits(graph);
    const Definitions definitions = find_definitions(graph);
    for (BasicBlock& block : graph.blocks) {
        for (unsigned width = 4; width < widest_access; width *= 2) {
            PairJoiner joiner(low_bits, definitions, width);
            for (Step& step : block.body) joiner.visit(step);
            std::erase_if(block.body, [](const Step& step) { return !step.evaluated; });
        }
    }
}

}  // namespace warpcost
