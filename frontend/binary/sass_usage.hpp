#pragma once

#include "frontend/kernel/usage.hpp"
#include "sim/sass/kernel.hpp"

namespace warpcost {

/// What study_usage() tells of PTX, for a kernel that is only `declared` there. Every byte of the
/// parameters that the code may read is among the values or the indexed parameters.
KernelUsage study_sass_usage(const sass::Kernel& kernel, const ptx::Function& declared);

}  // namespace warpcost
