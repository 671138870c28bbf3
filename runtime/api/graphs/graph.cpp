// The shape of graphs: making, copying and looking into them.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>

#include "runtime/api/graphs/graphs.hpp"
#include "runtime/device/device.hpp"

namespace warpcost::runtime {
namespace {

bool depends_on(const CUgraphNode_st& node, const CUgraphNode_st* earlier) {
    return std::ranges::find(node.dependencies, earlier) != node.dependencies.end();
}

template <class Predicate>
std::vector<cudaGraphNode_t> nodes_where(const CUgraph_st& graph, Predicate is_wanted) {
    std::vector<cudaGraphNode_t> found;
    for (const auto& node : graph.nodes) {
        if (is_wanted(*node)) found.push_back(node.get());
    }
    return found;
}

/// With no `out`, gives their number. Otherwise `count` is the room, and becomes the number given.
void give_nodes(const std::vector<cudaGraphNode_t>& nodes, cudaGraphNode_t* out,
                std::size_t* count) {
    if (out == nullptr) {
        give(count, nodes.size());
        return;
    }
    std::fill_n(out, given(count), nullptr);
    *count = std::min(*count, nodes.size());
    std::copy_n(nodes.begin(), *count, out);
}

}  // namespace

void add_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
               std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
        CUgraphNode_st& later = node_in(graph, given(to + k));
        require(!depends_on(later, given(from + k)));
        later.dependencies.push_back(&node_in(graph, from[k]));
    }
}

void remove_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                  std::size_t count) {
    for (std::size_t k = 0; k < count; ++k) {
        require(std::erase(node_in(graph, given(to + k)).dependencies, given(from + k)) != 0);
    }
}

void give_edges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, std::size_t* count) {
    std::vector<cudaGraphNode_t> sources;
    std::vector<cudaGraphNode_t> targets;
    for (const auto& node : graph_of(graph).nodes) {
        sources.insert(sources.end(), node->dependencies.begin(), node->dependencies.end());
        targets.resize(sources.size(), node.get());
    }
    require((from == nullptr) == (to == nullptr));
    std::size_t room = given(count);
    give_nodes(sources, from, &room);
    give_nodes(targets, to, count);
}

void give_dependencies(cudaGraphNode_t node, cudaGraphNode_t* out, std::size_t* count) {
    give_nodes(node_of(node).dependencies, out, count);
}

void give_dependents(cudaGraphNode_t node, cudaGraphNode_t* out, std::size_t* count) {
    const auto follows = [&](const CUgraphNode_st& other) { return depends_on(other, node); };
    give_nodes(nodes_where(*node_of(node).graph, follows), out, count);
}

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* pGraph, unsigned flags) {
    return call([&] {
        require(flags == 0);
        give(pGraph, objects().add(CUgraph_st{}));
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return call([&] { destroy_graph(graph); });
}

cudaError_t cudaGraphClone(cudaGraph_t* pGraphClone, cudaGraph_t originalGraph) {
    return call([&] { give(pGraphClone, new_copy_of(graph_of(originalGraph))); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* pNode, cudaGraphNode_t originalNode,
                                     cudaGraph_t clonedGraph) {
    return call([&] { give(pNode, &counterpart(graph_of(clonedGraph), originalNode)); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    return call([&] {
        auto& nodes = node_of(node).graph->nodes;
        objects().remove(node);
        for (const auto& other : nodes) std::erase(other->dependencies, node);
        std::erase_if(nodes, [&](const auto& other) { return other.get() == node; });
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* numNodes) {
    return call([&] {
        const auto any = [](const CUgraphNode_st&) { return true; };
        give_nodes(nodes_where(graph_of(graph), any), nodes, numNodes);
    });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* pRootNodes,
                                  size_t* pNumRootNodes) {
    return call([&] {
        const auto is_root = [](const CUgraphNode_st& node) { return node.dependencies.empty(); };
        give_nodes(nodes_where(graph_of(graph), is_root), pRootNodes, pNumRootNodes);
    });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* pType) {
    static constexpr std::array<cudaGraphNodeType, std::variant_size_v<Work>> types{
        cudaGraphNodeTypeKernel,    cudaGraphNodeTypeMemcpy,      cudaGraphNodeTypeMemset,
        cudaGraphNodeTypeHost,      cudaGraphNodeTypeGraph,       cudaGraphNodeTypeEmpty,
        cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeMemAlloc,
        cudaGraphNodeTypeMemFree,   conditional_node_type};
    return call([&] { give(pType, types.at(node_of(node).work.index())); });
}

cudaError_t cudaGraphConditionalHandleCreate(unsigned long long* pHandle_out, cudaGraph_t graph,
                                             unsigned defaultLaunchValue, unsigned flags) {
    return call([&] {
        constexpr unsigned assigns_default = 1;
        require(flags <= assigns_default);
        CUgraph_st& owner = graph_of(graph);
        give(pHandle_out, device().conditions.size() + 1);
        Condition& made = device().conditions.emplace_back();
        if (flags == assigns_default) made.at_launch = defaultLaunchValue;
        owner.conditions.push_back(*pHandle_out);
    });
}

}  // extern "C"

}  // namespace warpcost::runtime
