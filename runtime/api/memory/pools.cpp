// Stream-ordered allocation.

#include <cuda_runtime_api.h>

#include "runtime/api/call.hpp"
#include "runtime/api/memory/memory.hpp"
#include "runtime/device/device.hpp"

namespace warpcost::runtime {
namespace {

bool is_high_mark(cudaGraphMemAttributeType attribute) {
    return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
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
        default: throw CudaError{cudaErrorInvalidValue};
    }
}

}  // namespace

extern "C" {

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t hStream) {
    return call([&] { give(devPtr, allocate_from(device().current_pool, size, hStream)); });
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
        give(memPool, objects().add(CUmemPoolHandle_st{}));
    });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
    return call([&] {
        require(memPool != device().default_pool);
        objects().remove(memPool);
        if (device().current_pool == memPool) device().current_pool = device().default_pool;
    });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
    return call([&] {
        require_device(device);
        give(memPool, runtime::device().default_pool);
    });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
    return call([&] {
        require_device(device);
        give(memPool, runtime::device().current_pool);
    });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool) {
    return call([&] {
        require_device(device);
        runtime::device().current_pool = objects().at(memPool).get();
    });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t /*minBytesToKeep*/) {
    return call([&] { objects().at(memPool); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
    return call([&] {
        CUmemPoolHandle_st& pool = *objects().at(memPool);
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
        CUmemPoolHandle_st& pool = *objects().at(memPool);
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
        objects().at(memPool);
        for (std::size_t k = 0; k < count; ++k) {
            require_device(device_number_of(given(descList + k).location));
            require(descList[k].flags == cudaMemAccessFlagsProtReadWrite);
        }
    });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t memPool,
                                 cudaMemLocation* location) {
    return call([&] {
        objects().at(memPool);
        require_device(device_number_of(given(location)));
        give(flags, cudaMemAccessFlagsProtReadWrite);
    });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void* value) {
    return call([&] {
        require_device(device);
        give(static_cast<std::uint64_t*>(value), is_high_mark(attr)
                                                     ? runtime::device().graph_pool.most_used
                                                     : bytes_in_use(runtime::device().graph_pool));
    });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void* value) {
    return call([&] {
        require_device(device);
        require(is_high_mark(attr) && given(static_cast<std::uint64_t*>(value)) == 0);
        runtime::device().graph_pool.most_used = bytes_in_use(runtime::device().graph_pool);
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
