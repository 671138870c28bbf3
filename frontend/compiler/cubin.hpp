#pragma once

#include <string>
#include <string_view>

#include "sim/sass/kernel.hpp"

namespace warpcost {

/// One kernel of a cubin.
struct CubinKernel {
    unsigned symbol = 0;  ///< Its index, by which nvdisasm picks it.
    sass::Resources resources;
};

/// Throws an InputError if the bytes are no cubin, or have no such kernel.
CubinKernel read_cubin_kernel(std::string_view cubin, const std::string& entry);

}  // namespace warpcost
