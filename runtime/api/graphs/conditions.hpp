#pragma once

// The values that steer conditional nodes. Kernels set them.

#include <cstdint>
#include <optional>

#include "runtime/api/work.hpp"

namespace warpcost::runtime {

struct Condition {
    unsigned value = 0;
    std::optional<unsigned> at_launch;  ///< What each launch of its graph starts it from.
};

/// Refuses the call if there is no such handle.
Condition& condition_of(std::uint64_t handle);

/// Readies the conditions of a graph that is about to run.
void start_conditions(const CUgraph_st& graph);

}  // namespace warpcost::runtime
