#pragma once

#include "sim/launch/launch.hpp"

namespace warpcost {

/// Gives the launch the SASS of its cubin, or else the reason why there is none.
void disassemble(Launch& launch);

}  // namespace warpcost
