#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/decode/calls/builder.hpp"

namespace warpcost::isa {

/// How a special register gets its value.
struct Reading {
    Type type = Type::u32;
    Computation computation;
    std::optional<u64> constant;  ///< In place of the computation.
    bool changes = false;         ///< A clock: it is read anew each time.

    void emit(Emitter& out, Operand to) const;
};

Reading find_special_register(const Builder& b, std::string_view name);

/// Refuses the instruction if the kernel asks for clusters of several blocks.
void require_lone_block(const Builder& b);

std::string special_register_manual();

}  // namespace warpcost::isa
