// Instantiating, updating and launching graphs. Nodes run one after another, on one stream.

#include <cuda_runtime_api.h>

#include "runtime/api/call.hpp"
#include "runtime/device/streams/graph.hpp"
#include "runtime/device/streams/streams.hpp"

namespace warpcost::runtime {
namespace {

cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags) {
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) lack("graphs launched by a kernel");
    in_dependency_order(graph_of(graph));
    return objects().add(CUgraphExec_st{clone_of(graph_of(graph)), flags});
}

cudaGraphExecUpdateResultInfo compare_for_update(const CUgraph_st& old, const CUgraph_st& update) {
    if (old.nodes.size() != update.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
    for (std::size_t k = 0; k < old.nodes.size(); ++k) {
        CUgraphNode_st* node = update.nodes[k].get();
        if (node->dependencies.size() != old.nodes[k]->dependencies.size()) {
            return {cudaGraphExecUpdateErrorTopologyChanged, node};
        }
        if (node->work.index() != old.nodes[k]->work.index()) {
            return {cudaGraphExecUpdateErrorNodeTypeChanged, node};
        }
    }
    return {cudaGraphExecUpdateSuccess};
}

}  // namespace

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags) {
    return call([&] { give(pGraphExec, instantiate(graph, flags)); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                          unsigned long long flags) {
    return cudaGraphInstantiate(pGraphExec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* pGraphExec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* instantiateParams) {
    return call([&] {
        const auto flags = given(instantiateParams).flags;
        instantiateParams->result_out = cudaGraphInstantiateError;
        give(pGraphExec, instantiate(graph, flags));
        instantiateParams->result_out = cudaGraphInstantiateSuccess;
    });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t graphExec, unsigned long long* flags) {
    return call([&] { give(flags, executable_of(graphExec).flags); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
    return call([&] { objects().remove(graphExec); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                                cudaGraphExecUpdateResultInfo* resultInfo) {
    return call([&] {
        const CUgraph_st& old = *executable_of(hGraphExec).graph;
        give(resultInfo, compare_for_update(old, graph_of(hGraph)));
        require(resultInfo->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
        const auto update = clone_of(graph_of(hGraph));
        for (std::size_t k = 0; k < old.nodes.size(); ++k) {
            update->nodes[k]->original = old.nodes[k]->original;
            update->nodes[k]->enabled = old.nodes[k]->enabled;
        }
        hGraphExec->graph = update;
    });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode,
                                    unsigned isEnabled) {
    return call([&] { counterpart(hGraphExec, hNode).enabled = isEnabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t hGraphExec, cudaGraphNode_t hNode,
                                    unsigned* isEnabled) {
    return call([&] { give(isEnabled, counterpart(hGraphExec, hNode).enabled); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream) {
    return call([&] {
        executable_of(graphExec);
        stream_of(stream);
    });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
    return call([&] { submit(stream, ChildGraph{executable_of(graphExec).graph}); });
}

WARPCOST_ALSO_PTSZ(cudaGraphInstantiateWithParams);
WARPCOST_ALSO_PTSZ(cudaGraphUpload);
WARPCOST_ALSO_PTSZ(cudaGraphLaunch);

}  // extern "C"

}  // namespace warpcost::runtime
