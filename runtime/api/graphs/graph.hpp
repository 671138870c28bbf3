#pragma once

#include <map>
#include <memory>
#include <vector>

#include "runtime/api/work.hpp"

struct CUgraphNode_st {
    CUgraph_st* graph = nullptr;
    warpcost::runtime::Work work;
    std::vector<cudaGraphNode_t> dependencies;
    const CUgraphNode_st* original = nullptr;  ///< The node that it is a copy of.
    bool enabled = true;
    std::vector<void*> arguments;     ///< As cudaGraphKernelNodeGetParams last gave them out.
    std::vector<cudaGraph_t> bodies;  ///< Of a conditional node, as the program sees them.
    std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> attributes;
};

struct CUgraph_st {
    std::vector<std::shared_ptr<CUgraphNode_st>> nodes;  ///< In the order of their making.
    std::vector<std::uint64_t> conditions;
};

/// An executable graph is a private copy of the graph.
struct CUgraphExec_st {
    std::shared_ptr<CUgraph_st> graph;
    unsigned long long flags = 0;
};

namespace warpcost::runtime {

/// The headers of early CUDA 12 lack its name.
inline constexpr auto conditional_node_type = static_cast<cudaGraphNodeType>(13);

// Each of these refuses the call if its arguments are wrong.

CUgraph_st& graph_of(cudaGraph_t handle);
CUgraphNode_st& node_of(cudaGraphNode_t handle);
/// The node of `copy` that was made from `original`.
CUgraphNode_st& counterpart(const CUgraph_st& copy, cudaGraphNode_t original);
CUgraphNode_st& counterpart(cudaGraphExec_t executable, cudaGraphNode_t original);

cudaGraphNode_t add_node(cudaGraph_t graph, const cudaGraphNode_t* dependencies, std::size_t count,
                         Work work);
/// A copy, which lives as long as the pointer does.
std::shared_ptr<CUgraph_st> clone_of(const CUgraph_st& graph);
std::vector<const CUgraphNode_st*> in_dependency_order(const CUgraph_st& graph);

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

}  // namespace warpcost::runtime
