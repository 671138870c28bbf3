#pragma once

#include "sim/decode/calls/builder.hpp"

namespace warpcost::isa {

/// wgmma.mma_async. Each of the four warps makes its own 16 rows, from products of 16x8.
void decode_warpgroup_product(Builder& b);

/// What the model leaves out of such a product.
Warning warpgroup_warning();

}  // namespace warpcost::isa
