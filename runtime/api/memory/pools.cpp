// Stream-ordered allocation. A pool keeps no memory back, so what it reserves is what is in use.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>

#include "runtime/api/handles.hpp"
#include "runtime/api/memory/memory.hpp"
#include "runtime/api/streams.hpp"

struct CUmemPoolHandle_st {
    std::array<int, 3> reuse_policies{1, 1, 1};
    std::uint64_t release_threshold = 0;
    std::uint64_t most_used = 0;
    std::vector<warpcost::ByteAddress> given_out;
};

namespace warpcost::runtime {
namespace {

using Pools = Handles<CUmemPoolHandle_st>;

cudaMemPool_t default_pool() {
    static auto* const pool = Pools::add({});
    return pool;
}

cudaMemPool_t& current_pool() {
    static cudaMemPool_t pool = default_pool();
    return pool;
}

/// What the allocation nodes of graphs draw on.
CUmemPoolHandle_st& graph_pool() {
    static auto* const pool = new CUmemPoolHandle_st;
    return *pool;
}

std::uint64_t bytes_in_use(CUmemPoolHandle_st& pool) {
    std::erase_if(pool.given_out, [](ByteAddress at) { return memory().find(at) == nullptr; });
    Bytes sum;
    for (const ByteAddress address : pool.given_out) sum += memory().find(address)->size;
    return sum.value;
}

void count_as_given(CUmemPoolHandle_st& pool, ByteAddress address) {
    std::erase(pool.given_out, address);
    pool.given_out.push_back(address);
    pool.most_used = std::max(pool.most_used, bytes_in_use(pool));
}

bool is_high_mark(cudaGraphMemAttributeType attribute) {
    return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

void* allocate_from(cudaMemPool_t handle, std::size_t bytes, cudaStream_t stream) {
    CUmemPoolHandle_st& pool = *Pools::at(handle);
    stream_of(stream);
    if (bytes == 0) return nullptr;
    const Allocation& made = allocate(bytes, MemoryKind::device);
    count_as_given(pool, made.address);
    submit(stream, GraphAllocation{pointer_to(made.address), made.size});
    return pointer_to(made.address);
}

int* reuse_policy(CUmemPoolHandle_st& pool, cudaMemPoolAttr attribute) {
    const std::size_t index = attribute - cudaMemPoolReuseFollowEventDependencies;
    return index < pool.reuse_policies.size() ? &pool.reuse_policies.at(index) : nullptr;
}

std::uint64_t pool_figure(CUmemPoolHandle_st& pool, cudaMemPoolAttr attribute) {
    switch (attribute) {
        case cudaMemPoolAttrReleaseThreshold: return pool.release_threshold;
        case cudaMemPoolAttrReservedMemCurrent:
        case cudaMemPoolAttrUsedMemCurrent: return bytes_in_use(pool);
        case cudaMemPoolAttrReservedMemHigh:
        case cudaMemPoolAttrUsedMemHigh: return pool.most_used;
        default: throw Refusal{cudaErrorInvalidValue};
    }
}

}  // namespace

Busy perform(const GraphAllocation& allocation) {
    require(memory().allocate_again(address_of(allocation.address), allocation.size) != nullptr,
            cudaErrorMemoryAllocation);
    if (allocation.is_in_graph) count_as_given(graph_pool(), address_of(allocation.address));
    return {};
}

Busy perform(const GraphFree& free) {
    free_memory(free.address, {MemoryKind::device});
    return {};
}

extern "C" {

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
    return call([&] { give(devPtr, allocate_from(current_pool(), size, hStream)); });
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream) {
    return call([&] { give(ptr, allocate_from(memPool, size, stream)); });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
    return call([&] { submit(hStream, GraphFree{devPtr}); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* memPool, const cudaMemPoolProps* poolProps) {
    return call([&] {
        const cudaMemLocation location = given(poolProps).location;
        require(location.type == cudaMemLocationTypeDevice, cudaErrorNotSupported);
        require_device(location.id);
        give(memPool, Pools::add({}));
    });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
    return call([&] {
        require(memPool != default_pool());
        Pools::remove(memPool);
        if (current_pool() == memPool) current_pool() = default_pool();
    });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
    return call([&] {
        require_device(device);
        give(memPool, default_pool());
    });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
    return call([&] {
        require_device(device);
        give(memPool, current_pool());
    });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool) {
    return call([&] {
        require_device(device);
        current_pool() = Pools::at(memPool).get();
    });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t /*minBytesToKeep*/) {
    return call([&] { Pools::at(memPool); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
    return call([&] {
        CUmemPoolHandle_st& pool = *Pools::at(memPool);
        if (int* policy = reuse_policy(pool, attr)) {
            *policy = given(static_cast<int*>(value));
        } else if (attr == cudaMemPoolAttrReleaseThreshold) {
            pool.release_threshold = given(static_cast<std::uint64_t*>(value));
        } else {
            require(attr == cudaMemPoolAttrReservedMemHigh || attr == cudaMemPoolAttrUsedMemHigh);
            pool.most_used = bytes_in_use(pool);
        }
    });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
    return call([&] {
        CUmemPoolHandle_st& pool = *Pools::at(memPool);
        if (const int* policy = reuse_policy(pool, attr)) {
            give(static_cast<int*>(value), *policy);
        } else {
            give(static_cast<std::uint64_t*>(value), pool_figure(pool, attr));
        }
    });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const cudaMemAccessDesc* descList,
                                 size_t count) {
    return call([&] {
        Pools::at(memPool);
        for (std::size_t k = 0; k < count; ++k) {
            require_device(device_number_of(given(descList + k).location));
            require(descList[k].flags == cudaMemAccessFlagsProtReadWrite);
        }
    });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t memPool,
                                 cudaMemLocation* location) {
    return call([&] {
        Pools::at(memPool);
        require_device(device_number_of(given(location)));
        give(flags, cudaMemAccessFlagsProtReadWrite);
    });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void* value) {
    return call([&] {
        require_device(device);
        give(static_cast<std::uint64_t*>(value),
             is_high_mark(attr) ? graph_pool().most_used : bytes_in_use(graph_pool()));
    });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void* value) {
    return call([&] {
        require_device(device);
        require(is_high_mark(attr) && given(static_cast<std::uint64_t*>(value)) == 0);
        graph_pool().most_used = bytes_in_use(graph_pool());
    });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    return call([&] { require_device(device); });
}

WARPCOST_ALSO_PTSZ(cudaMallocAsync);
WARPCOST_ALSO_PTSZ(cudaMallocFromPoolAsync);
WARPCOST_ALSO_PTSZ(cudaFreeAsync);

}  // extern "C"

}  // namespace warpcost::runtime
