#pragma once

#include <string>

#include "base/warning.hpp"
#include "sim/isa/instruction.hpp"
#include "sim/isa/windows.hpp"

namespace warpcost {

/// A shared or local variable, at its offset in the block's or the thread's memory.
struct PlacedVariable {
    std::string name;  ///< As in the source, where that is known.
    Space space = Space::shared;
    Bytes offset;
    Bytes size;
};

struct Constant {
    std::uint64_t bits = 0;  ///< For a predicate, a mask of lanes.
    RegisterClass kind = RegisterClass::narrow;
    std::optional<std::size_t> variable;  ///< The PlacedVariable that it points into.
};

/// Spelled out, so that threads can share it.
inline Register register_holding(const Constant& constant) {
    Register held{};
    held.set_stepped(constant.kind == RegisterClass::wide ? constant.bits
                                                          : constant.bits & 0xFFFFFFFFU);
    if (constant.kind == RegisterClass::wide) {
        held.lanes<std::uint64_t>();
    } else {
        held.lanes<std::uint32_t>();
    }
    return held;
}

enum class FaultKind : std::uint8_t {
    unsupported,
    trap,
    assertion,
    out_of_bounds,
    misaligned,
    deadlock,
    limit
};

struct StaticFault {
    FaultKind kind = FaultKind::unsupported;
    std::string message;
};

/// A kernel and all that it calls, as one list. Registers are numbered as if there were no limit.
struct DecodedKernel {
    std::vector<Instruction> instructions;  ///< Control never runs off the end.
    std::uint32_t register_count = 0;
    std::vector<Constant> constants;
    std::vector<PlacedVariable> variables;  ///< Dynamic shared memory is one, of the launch's size.
    std::vector<StaticFault> faults;
    std::vector<Warning> warnings;  ///< What the model leaves out of this kernel.
    Bytes shared_bytes;             ///< Per block, static and dynamic.
    Bytes local_bytes;              ///< Per thread.
};

}  // namespace warpcost
