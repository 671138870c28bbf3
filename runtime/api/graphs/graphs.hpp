#pragma once

// What the calls on graphs share. Each of these fails the call if its arguments are wrong.

#include "runtime/api/call.hpp"
#include "runtime/device/streams/graph.hpp"

namespace warpcost::runtime {

/// The headers of early CUDA 12 lack its name.
inline constexpr auto conditional_node_type = static_cast<cudaGraphNodeType>(13);

template <class Kind>
Kind& work_of(cudaGraphNode_t node) {
    Kind* work = std::get_if<Kind>(&node_of(node).work);
    require(work != nullptr);
    return *work;
}

KernelCall kernel_call_of(const cudaKernelNodeParams& parameters);
GraphAllocation reserve_for_graph(cudaMemAllocNodeParams* parameters);
inline HostCall host_call_of(const cudaHostNodeParams& host) { return {host.fn, host.userData}; }

// The calls that gained a parameter for edge data in CUDA 13. Every edge is a full dependency.
cudaGraphNode_t add_described_node(cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   std::size_t count, void* description);
void add_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
               std::size_t count);
void remove_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                  std::size_t count);
void give_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, std::size_t* count);
void give_dependencies(cudaGraphNode_t node, cudaGraphNode_t* out, std::size_t* count);
void give_dependents(cudaGraphNode_t node, cudaGraphNode_t* out, std::size_t* count);
void give_capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                       cudaGraph_t* graph, const cudaGraphNode_t** frontier, std::size_t* count);
void update_capture_frontier(cudaStream_t stream, const cudaGraphNode_t* nodes, std::size_t count,
                             unsigned flags);

}  // namespace warpcost::runtime
