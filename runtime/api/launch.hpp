#pragma once

#include "runtime/api/call.hpp"
#include "runtime/device/launch/kernel_call.hpp"

namespace warpcost::runtime {

// Each of these fails the call if its arguments are wrong.
KernelCall kernel_call(const void* function, dim3 grid, dim3 block, void** arguments,
                       std::size_t shared_bytes);
KernelCall with_attribute(KernelCall launch, const cudaLaunchAttribute& attribute);

}  // namespace warpcost::runtime
