// The shape of graphs: making, copying and looking into them.

#include "runtime/api/graphs/graph.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>

#include "runtime/api/handles.hpp"

namespace warpcost::runtime {
namespace {

using GraphNodes = Handles<CUgraphNode_st>;

bool depends_on(const CUgraphNode_st& node, const CUgraphNode_st* earlier) {
    return std::ranges::find(node.dependencies, earlier) != node.dependencies.end();
}

CUgraphNode_st& node_in(cudaGraph_t graph, cudaGraphNode_t handle) {
    require(node_of(handle).graph == graph);
    return *handle;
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

cudaGraph_t new_copy_of(const CUgraph_st& graph) {
    cudaGraph_t copy = Handles<CUgraph_st>::add({});
    copy->conditions = graph.conditions;
    std::map<cudaGraphNode_t, cudaGraphNode_t> copies;
    for (const auto& node : graph.nodes) {
        Work work = node->work;
        if (auto* child = std::get_if<ChildGraph>(&work)) child->graph = clone_of(*child->graph);
        if (auto* conditional = std::get_if<Conditional>(&work)) {
            for (ChildGraph& body : conditional->bodies) body.graph = clone_of(*body.graph);
        }
        cudaGraphNode_t made = copies[node.get()] = add_node(copy, nullptr, 0, std::move(work));
        made->original = node.get();
    }
    for (const auto& [node, made] : copies) {
        for (auto* earlier : node->dependencies) made->dependencies.push_back(copies.at(earlier));
    }
    return copy;
}

void destroy_graph(cudaGraph_t graph) {
    for (const auto& node : graph_of(graph).nodes) GraphNodes::remove(node.get());
    Handles<CUgraph_st>::remove(graph);
}

}  // namespace

CUgraph_st& graph_of(cudaGraph_t handle) {
    return *Handles<CUgraph_st>::at(handle, cudaErrorInvalidValue);
}

CUgraphNode_st& node_of(cudaGraphNode_t handle) {
    return *GraphNodes::at(handle, cudaErrorInvalidValue);
}

CUgraphNode_st& counterpart(const CUgraph_st& copy, cudaGraphNode_t original) {
    const auto found = std::ranges::find(copy.nodes, original, &CUgraphNode_st::original);
    require(found != copy.nodes.end());
    return **found;
}

cudaGraphNode_t add_node(cudaGraph_t graph, const cudaGraphNode_t* dependencies, std::size_t count,
                         Work work) {
    CUgraph_st& owner = graph_of(graph);
    if (auto* allocation = std::get_if<GraphAllocation>(&work)) allocation->is_in_graph = true;
    CUgraphNode_st node{graph, std::move(work)};
    for (std::size_t k = 0; k < count; ++k) {
        node.dependencies.push_back(&node_in(graph, given(dependencies + k)));
    }
    return owner.nodes.emplace_back(GraphNodes::at(GraphNodes::add(std::move(node)))).get();
}

std::shared_ptr<CUgraph_st> clone_of(const CUgraph_st& graph) {
    return {new_copy_of(graph), destroy_graph};
}

std::vector<const CUgraphNode_st*> in_dependency_order(const CUgraph_st& graph) {
    std::map<const CUgraphNode_st*, std::size_t> awaited;
    std::multimap<const CUgraphNode_st*, const CUgraphNode_st*> dependents;
    std::vector<const CUgraphNode_st*> order;
    for (const auto& node : graph.nodes) {
        awaited[node.get()] = node->dependencies.size();
        for (const auto* earlier : node->dependencies) dependents.emplace(earlier, node.get());
        if (node->dependencies.empty()) order.push_back(node.get());
    }
    for (std::size_t done = 0; done < order.size(); ++done) {
        for (auto [edge, end] = dependents.equal_range(order[done]); edge != end; ++edge) {
            if (--awaited[edge->second] == 0) order.push_back(edge->second);
        }
    }
    require(order.size() == graph.nodes.size());  // The rest wait for each other.
    return order;
}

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
        give(pGraph, Handles<CUgraph_st>::add({}));
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return call([&] {
        // Its child graphs remove their own handles, so it must outlive the removal of its own.
        const auto doomed = Handles<CUgraph_st>::at(graph, cudaErrorInvalidValue);
        destroy_graph(doomed.get());
    });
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
        GraphNodes::remove(node);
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

}  // extern "C"

}  // namespace warpcost::runtime
