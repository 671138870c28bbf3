#pragma once

#include <span>

#include "base/units.hpp"
#include "sim/ir/instruction.hpp"

namespace warpcost {

/// Replaces each element of `data` by what an atomic with it would leave in place of `stored`.
void reduce_into(std::span<std::byte> data, std::span<const std::byte> stored, Bytes element,
                 AtomicUpdate update);

}  // namespace warpcost
