#pragma once

// From what a program says of a node to its Work. Each of these refuses the call if that is wrong.

#include "runtime/api/call.hpp"
#include "runtime/api/graphs/graph.hpp"

namespace warpcost::runtime {

template <class Kind>
Kind& work_of(cudaGraphNode_t node) {
    Kind* work = std::get_if<Kind>(&node_of(node).work);
    require(work != nullptr);
    return *work;
}

/// The node's type must stay.
void replace_work(CUgraphNode_st& node, Work work);

KernelCall kernel_call_of(const cudaKernelNodeParams& parameters);
GraphAllocation reserve_for_graph(cudaMemAllocNodeParams* parameters);

}  // namespace warpcost::runtime
