// The calls that CUDA 13 removed, or whose names it gave to newer forms.

#include "runtime/api/call.hpp"
#include "runtime/api/graphs/graphs.hpp"
#include "runtime/api/memory/memory.hpp"

namespace warpcost::runtime {

extern "C" {

// The toolkit's header cannot be included here, as it may be CUDA 13's.
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config);
cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end);

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
    return cudaDeviceSetLimit(limit, value);
}
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
    return cudaDeviceGetLimit(value, limit);
}
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) {
    return cudaDeviceSetCacheConfig(config);
}
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* config) {
    return cudaDeviceGetCacheConfig(config);
}

cudaError_t cudaEventElapsedTime_v2(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return cudaEventElapsedTime(ms, start, end);
}

cudaError_t cudaMemPrefetchAsync(const void* start, size_t bytes, int to, cudaStream_t stream) {
    return call([&] { prefetch(start, bytes, to, stream); });
}

cudaError_t cudaMemAdvise(const void* start, size_t bytes, cudaMemoryAdvise advice, int number) {
    return call([&] { advise(start, bytes, advice, number); });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                             const cudaGraphNode_t* dependencies, size_t count, void* description) {
    return call([&] { give(node, add_described_node(graph, dependencies, count, description)); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
    return call([&] { add_edges(graph, from, to, count); });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
    return call([&] { remove_edges(graph, from, to, count); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
    return call([&] { give_edges(graph, from, to, count); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* out,
                                         size_t* count) {
    return call([&] { give_dependencies(node, out, count); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* out,
                                           size_t* count) {
    return call([&] { give_dependents(node, out, count); });
}

cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                        unsigned long long* id, cudaGraph_t* graph,
                                        const cudaGraphNode_t** frontier, size_t* count) {
    return call([&] { give_capture_info(stream, status, id, graph, frontier, count); });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                size_t count, unsigned flags) {
    return call([&] { update_capture_frontier(stream, nodes, count, flags); });
}

WARPCOST_ALSO_PTSZ(cudaMemPrefetchAsync);
WARPCOST_ALSO_PTSZ(cudaStreamGetCaptureInfo_v2);
WARPCOST_ALSO_PTSZ(cudaStreamUpdateCaptureDependencies);

}  // extern "C"

}  // namespace warpcost::runtime
