// Each type of node: adding one, changing it in a graph or an executable graph, and reading it.

#include <cuda_runtime_api.h>

#include "runtime/api/call.hpp"
#include "runtime/api/graphs/graph.hpp"
#include "runtime/api/graphs/node_work.hpp"
#include "runtime/device/modules.hpp"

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

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaKernelNodeParams* pNodeParams) {
    return call([&] {
        give(pGraphNode,
             add_node(graph, pDependencies, numDependencies, kernel_call_of(given(pNodeParams))));
    });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* pNodeParams) {
    return call([&] { replace_work(node_of(node), kernel_call_of(given(pNodeParams))); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* pNodeParams) {
    return call(
        [&] { replace_work(counterpart(hGraphExec, node), kernel_call_of(given(pNodeParams))); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaMemcpy3DParms* pCopyParams) {
    return call([&] {
        give(pGraphNode,
             add_node(graph, pDependencies, numDependencies, copy_of(given(pCopyParams))));
    });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* pNodeParams) {
    return call([&] { replace_work(node_of(node), copy_of(given(pNodeParams))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* pNodeParams) {
    return call([&] { replace_work(counterpart(hGraphExec, node), copy_of(given(pNodeParams))); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                     void* dst, const void* src, size_t count,
                                     cudaMemcpyKind kind) {
    return call([&] {
        give(pGraphNode,
             add_node(graph, pDependencies, numDependencies, copy_of(dst, src, count, kind)));
    });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* dst, const void* src,
                                           size_t count, cudaMemcpyKind kind) {
    return call([&] { replace_work(node_of(node), copy_of(dst, src, count, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                               void* dst, const void* src, size_t count,
                                               cudaMemcpyKind kind) {
    return call(
        [&] { replace_work(counterpart(hGraphExec, node), copy_of(dst, src, count, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                           const cudaGraphNode_t* pDependencies,
                                           size_t numDependencies, const void* symbol,
                                           const void* src, size_t count, size_t offset,
                                           cudaMemcpyKind kind) {
    return call([&] {
        give(pGraphNode, add_node(graph, pDependencies, numDependencies,
                                  copy_to_symbol(symbol, src, count, offset, kind)));
    });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* src, size_t count, size_t offset,
                                                 cudaMemcpyKind kind) {
    return call(
        [&] { replace_work(node_of(node), copy_to_symbol(symbol, src, count, offset, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t hGraphExec,
                                                     cudaGraphNode_t node, const void* symbol,
                                                     const void* src, size_t count, size_t offset,
                                                     cudaMemcpyKind kind) {
    return call([&] {
        replace_work(counterpart(hGraphExec, node),
                     copy_to_symbol(symbol, src, count, offset, kind));
    });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                             const cudaGraphNode_t* pDependencies,
                                             size_t numDependencies, void* dst, const void* symbol,
                                             size_t count, size_t offset, cudaMemcpyKind kind) {
    return call([&] {
        give(pGraphNode, add_node(graph, pDependencies, numDependencies,
                                  copy_from_symbol(dst, symbol, count, offset, kind)));
    });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* dst,
                                                   const void* symbol, size_t count, size_t offset,
                                                   cudaMemcpyKind kind) {
    return call(
        [&] { replace_work(node_of(node), copy_from_symbol(dst, symbol, count, offset, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t hGraphExec,
                                                       cudaGraphNode_t node, void* dst,
                                                       const void* symbol, size_t count,
                                                       size_t offset, cudaMemcpyKind kind) {
    return call([&] {
        replace_work(counterpart(hGraphExec, node),
                     copy_from_symbol(dst, symbol, count, offset, kind));
    });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                   const cudaMemsetParams* pMemsetParams) {
    return call([&] {
        give(pGraphNode,
             add_node(graph, pDependencies, numDependencies, set_of(given(pMemsetParams))));
    });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemsetParams* pNodeParams) {
    return call([&] { replace_work(node_of(node), set_of(given(pNodeParams))); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const cudaMemsetParams* pNodeParams) {
    return call([&] { replace_work(counterpart(hGraphExec, node), set_of(given(pNodeParams))); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                 const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                 const cudaHostNodeParams* pNodeParams) {
    return call([&] {
        give(pGraphNode, add_node(graph, pDependencies, numDependencies, given(pNodeParams)));
    });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const cudaHostNodeParams* pNodeParams) {
    return call([&] { replace_work(node_of(node), given(pNodeParams)); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                           const cudaHostNodeParams* pNodeParams) {
    return call([&] { replace_work(counterpart(hGraphExec, node), given(pNodeParams)); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                        const cudaGraphNode_t* pDependencies,
                                        size_t numDependencies, cudaEvent_t event) {
    return call([&] {
        give(pGraphNode, add_node(graph, pDependencies, numDependencies, EventRecord{event}));
    });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    return call([&] { replace_work(node_of(node), EventRecord{event}); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode,
                                                 cudaEvent_t event) {
    return call([&] { replace_work(counterpart(hGraphExec, hNode), EventRecord{event}); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* pGraphNode, cudaGraph_t graph,
                                      const cudaGraphNode_t* pDependencies, size_t numDependencies,
                                      cudaEvent_t event) {
    return call([&] {
        give(pGraphNode, add_node(graph, pDependencies, numDependencies, EventWait{event}));
    });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    return call([&] { replace_work(node_of(node), EventWait{event}); });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode,
                                               cudaEvent_t event) {
    return call([&] { replace_work(counterpart(hGraphExec, hNode), EventWait{event}); });
}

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
        hNode->attributes[attr] = *value;
    });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t hNode, cudaKernelNodeAttrID attr,
                                            cudaKernelNodeAttrValue* value_out) {
    return call([&] {
        work_of<KernelCall>(hNode);
        give(value_out, hNode->attributes[attr]);
    });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* pNodeParams) {
    return call([&] { give(pNodeParams, work_of<cudaHostNodeParams>(node)); });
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
