#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/device/streams/work.hpp"

struct CUgraphNode_st {
    CUgraph_st* graph = nullptr;
    warpcost::runtime::Work work;
    std::vector<CUgraphNode_st*> dependencies;
    const CUgraphNode_st* original = nullptr;  ///< The node that it is a copy of.
    bool enabled = true;
    std::vector<void*> arguments;     ///< As cudaGraphKernelNodeGetParams last gave them out.
    std::vector<CUgraph_st*> bodies;  ///< Of a conditional node, as the program sees them.
    warpcost::runtime::LaunchAttributes attributes;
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

/// A value that steers conditional nodes. Kernels set it.
struct Condition {
    unsigned value = 0;
    std::optional<unsigned> at_launch;  ///< What each launch of its graph starts it from.
};

// Each of these fails the call if its arguments are wrong.

CUgraph_st& graph_of(CUgraph_st* handle);
CUgraphNode_st& node_of(CUgraphNode_st* handle);
CUgraphExec_st& executable_of(CUgraphExec_st* handle);
Condition& condition_of(std::uint64_t handle);
/// The node of `copy` that was made from `original`.
CUgraphNode_st& counterpart(const CUgraph_st& copy, CUgraphNode_st* original);
CUgraphNode_st& counterpart(CUgraphExec_st* executable, CUgraphNode_st* original);

CUgraphNode_st* add_node(CUgraph_st* graph, CUgraphNode_st* const* dependencies, std::size_t count,
                         Work work);
CUgraphNode_st& node_in(CUgraph_st* graph, CUgraphNode_st* handle);
/// The node's type must stay.
void replace_work(CUgraphNode_st& node, Work work);

CUgraph_st* new_copy_of(const CUgraph_st& graph);
void destroy_graph(CUgraph_st* graph);
/// A copy, which lives as long as the pointer does.
std::shared_ptr<CUgraph_st> clone_of(const CUgraph_st& graph);
std::vector<const CUgraphNode_st*> in_dependency_order(const CUgraph_st& graph);
/// Readies the conditions of a graph that is about to run.
void start_conditions(const CUgraph_st& graph);

}  // namespace warpcost::runtime
