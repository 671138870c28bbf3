#pragma once

#include "warpcost/units.hpp"

namespace warpcost::bench {

/// The least that any simulator of `out[i*s] = in[i*s]` must do, in scalar code: make each warp's
/// 32 addresses, find their sectors, and look each up in one L1 and, on a miss or a store, one L2.
/// Both are sectored, 16-way and least-recently-used, of 256 KiB and 64 MiB. Returns L2's misses.
Count simulate_floor(Count threads, Count stride);

}  // namespace warpcost::bench
