#pragma once

#include "runtime/device/modules.hpp"

namespace warpcost::runtime {

/// The kernel that the host knows by that pointer; the call is refused if there is none.
Kernel& kernel_of(const void* function);

/// The most dynamic shared memory that a launch may ask for at present.
Bytes dynamic_shared_limit(const Kernel& kernel);

/// Zero if not even one block fits.
unsigned resident_blocks_per_sm(const Kernel& kernel, Dim3 block, Bytes dynamic_shared);

}  // namespace warpcost::runtime
