#pragma once

#include "sim/decode/calls/builder.hpp"

namespace warpcost::isa {

/// How an atomic of `type` updates each element in `space`, by its modifiers.
MemoryOperand take_update(Builder& b, Type type, Space space, unsigned length = 1);

}  // namespace warpcost::isa
