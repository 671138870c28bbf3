#pragma once

#include "sim/ir/decoded_kernel.hpp"
#include "sim/launch/launch.hpp"

namespace warpcost {

/// Translates the launch's SASS into the IR, with the functions that it calls inlined. The
/// registers are still the machine's own. Throws CannotLift.
DecodedKernel lift(const Launch& launch);

}  // namespace warpcost
