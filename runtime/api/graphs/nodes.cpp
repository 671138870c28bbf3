// Each type of node: adding one, changing it in a graph or an executable graph, and reading it.

#include <cuda_runtime_api.h>

#include <bit>

#include "runtime/api/graphs/graphs.hpp"
#include "runtime/api/launch.hpp"
#include "runtime/api/memory/memory.hpp"
#include "runtime/device/code/modules.hpp"

namespace warpcost::runtime {
namespace {

cudaKernelNodeParams kernel_parameters_of(cudaGraphNode_t node) {
    auto& launch = work_of<KernelCall>(node);
    node->arguments.clear();
    for (const Parameter& parameter : launch.kernel->parameters) {
        node->arguments.push_back(&launch.arguments[parameter.offset.value]);
    }
    return {const_cast<void*>(launch.kernel->stub),
            {launch.grid.x, launch.grid.y, launch.grid.z},
            {launch.block.x, launch.block.y, launch.block.z},
            static_cast<unsigned>(launch.dynamic_shared.value),
            node->arguments.data(),
            nullptr};
}

cudaMemsetParams set_parameters_of(const Set& set) {
    return {const_cast<void*>(set.to.start),    set.to.pitch,     set.value, set.value_bytes,
            set.extent.width / set.value_bytes, set.extent.height};
}

}  // namespace

// An alias, since CUDA's header names the parameters of each of these calls in another way.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name that is declared.
#define WARPCOST_DEFINE(name)                            \
    [[gnu::alias("define_" #name)]] decltype(name) name; \
    cudaError_t define_##name
// NOLINTEND(bugprone-macro-parentheses)

// The three calls that add a type of node, change one, and change one in an executable graph.
#define WARPCOST_NODE_CALLS(add, set, set_in_executable, work, ...)                               \
    WARPCOST_DEFINE(add)                                                                          \
    (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t after_count, \
     __VA_ARGS__) {                                                                               \
        return call([&] { give(node, add_node(graph, after, after_count, work)); });              \
    }                                                                                             \
    WARPCOST_DEFINE(set)(cudaGraphNode_t node, __VA_ARGS__) {                                     \
        return call([&] { replace_work(node_of(node), work); });                                  \
    }                                                                                             \
    WARPCOST_DEFINE(set_in_executable)                                                            \
    (cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) {                             \
        return call([&] { replace_work(counterpart(executable, node), work); });                  \
    }

extern "C" {

WARPCOST_NODE_CALLS(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams,
                    cudaGraphExecKernelNodeSetParams, kernel_call_of(given(kernel)),
                    const cudaKernelNodeParams* kernel)
WARPCOST_NODE_CALLS(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams,
                    cudaGraphExecMemcpyNodeSetParams, copy_of(given(copy)),
                    const cudaMemcpy3DParms* copy)
WARPCOST_NODE_CALLS(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
                    cudaGraphExecMemcpyNodeSetParams1D, copy_of(to, from, bytes, kind), void* to,
                    const void* from, size_t bytes, cudaMemcpyKind kind)
WARPCOST_NODE_CALLS(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
                    cudaGraphExecMemcpyNodeSetParamsToSymbol,
                    copy_to_symbol(symbol, from, bytes, offset, kind), const void* symbol,
                    const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
WARPCOST_NODE_CALLS(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
                    cudaGraphExecMemcpyNodeSetParamsFromSymbol,
                    copy_from_symbol(to, symbol, bytes, offset, kind), void* to, const void* symbol,
                    size_t bytes, size_t offset, cudaMemcpyKind kind)
WARPCOST_NODE_CALLS(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams,
                    cudaGraphExecMemsetNodeSetParams, set_of(given(fill)),
                    const cudaMemsetParams* fill)
WARPCOST_NODE_CALLS(cudaGraphAddHostNode, cudaGraphHostNodeSetParams,
                    cudaGraphExecHostNodeSetParams, host_call_of(given(host)),
                    const cudaHostNodeParams* host)
WARPCOST_NODE_CALLS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
                    cudaGraphExecEventRecordNodeSetEvent, EventRecord{event}, cudaEvent_t event)
WARPCOST_NODE_CALLS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
                    cudaGraphExecEventWaitNodeSetEvent, EventWait{event}, cudaEvent_t event)

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                       const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                       cudaGraph_t childGraph) {
    return call([&] {
        give(pGraphNode, add_node(graph, pDependencies, numDependencies,
                                  ChildGraph{clone_of(graph_of(childGraph))}));
    });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                                 cudaGraph_t childGraph) {
    return call([&] {
        replace_work(counterpart(hGraphExec, node), ChildGraph{clone_of(graph_of(childGraph))});
    });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                  const cudaGraphNode_t* pDependencies, size_t numDependencies) {
    return call([&] {
        give(pGraphNode, add_node(graph, pDependencies, numDependencies, std::monostate()));
    });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                     cudaMemAllocNodeParams* nodeParams) {
    return call([&] {
        give(pGraphNode,
             add_node(graph, pDependencies, numDependencies, reserve_for_graph(nodeParams)));
    });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                    const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                    void* dptr) {
    return call([&] {
        give(pGraphNode, add_node(graph, pDependencies, numDependencies, GraphFree{dptr}));
    });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* pNodeParams) {
    return call([&] { give(pNodeParams, kernel_parameters_of(node)); });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* pNodeParams) {
    return call([&] { give(pNodeParams, set_parameters_of(work_of<Set>(node))); });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* dptr_out) {
    return call([&] { give(static_cast<void**>(dptr_out), work_of<GraphFree>(node).address); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t hNode, cudaKernelNodeAttrID attr,
                                            const cudaKernelNodeAttrValue* value) {
    return call([&] {
        auto& launch = work_of<KernelCall>(hNode);
        launch = with_attribute(launch, {.id = attr, .val = given(value)});
        hNode->attributes[attr] = std::bit_cast<LaunchAttributes::mapped_type>(*value);
    });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t hNode, cudaKernelNodeAttrID attr,
                                            cudaKernelNodeAttrValue* value_out) {
    return call([&] {
        work_of<KernelCall>(hNode);
        give(value_out, std::bit_cast<cudaLaunchAttributeValue>(hNode->attributes[attr]));
    });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* pNodeParams) {
    return call([&] {
        const auto& host = work_of<HostCall>(node);
        give(pNodeParams, cudaHostNodeParams{host.function, host.data});
    });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* pGraph) {
    return call([&] { give(pGraph, work_of<ChildGraph>(node).graph.get()); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event_out) {
    return call([&] { give(event_out, work_of<EventRecord>(node).event); });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event_out) {
    return call([&] { give(event_out, work_of<EventWait>(node).event); });
}

}  // extern "C"

}  // namespace warpcost::runtime
