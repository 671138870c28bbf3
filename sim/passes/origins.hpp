#pragma once

#include <bitset>
#include <unordered_set>
#include <vector>

#include "sim/ir/flow_graph.hpp"
#include "sim/launch/launch.hpp"

namespace warpcost::sim {

/// Which buffers and variables each address may point into. They are numbered as *targets*: the
/// launch's buffers, and then the kernel's variables.
class Origins {
public:
    Origins(FlowGraph& graph, const Launch& launch);

    /// Whether two accesses can touch the same buffer or variable in this launch.
    bool may_overlap(const Instruction& a, const Instruction& b) const;

    /// The one target of an access, or `no_index` if that is not certain.
    std::uint32_t sole_target(const Instruction& access) const;

    bool may_be_global(const Instruction& access) const;

    /// Whether the address may be a pointer that was loaded from memory.
    bool may_be_loaded(const Instruction& access) const {
        return origin_of(access.inputs[0]).from_memory;
    }
    bool is_certain(const Instruction& access) const {
        return origin_of(access.inputs[0]).is_certain();
    }

private:
    static constexpr std::size_t set_size = 256;  // Further targets share bits, which is safe.

    struct Origin {
        std::bitset<set_size> targets;
        std::uint32_t example = no_index;
        bool from_memory = false;  ///< It may be a pointer that was loaded, and so point anywhere.

        bool is_certain() const { return targets.any() && !from_memory; }
    };

    void note_private_addresses(FlowGraph& graph);
    const Origin& origin_of(Operand operand) const;
    Origin pointing_to(std::uint64_t address, const Launch& launch) const;
    std::vector<Operand> pointer_inputs(const Instruction& instruction) const;
    bool spread_targets(const Instruction& instruction);
    bool spread_doubt(const Instruction& instruction);

    std::vector<Origin> registers_;
    std::vector<Origin> constants_;
    std::unordered_set<const Instruction*> private_addresses_;  ///< What makes those.
    std::size_t buffer_count_;
};

/// The bytes of a kernel parameter that an instruction reads into one of its outputs, extended.
std::optional<std::uint64_t> parameter_value(const Instruction& instruction, std::size_t output,
                                             const FlowGraph& graph, const Launch& launch);

}  // namespace warpcost::sim
