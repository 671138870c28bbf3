// Device management. There is one device, number 0, and it has no peers.

#include "runtime/launching/device.hpp"

#include <cuda_runtime_api.h>

#include <array>
#include <cstdio>
#include <cstring>

#include "runtime/api/call.hpp"
#include "runtime/api/streams.hpp"

namespace warpcost::runtime {
namespace {

constexpr const char* pci_bus_id = "0000:01:00.0";

/// What the program can set and read back. None of it changes a prediction.
struct DevicePreferences {
    unsigned flags = cudaDeviceMapHost;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    cudaSharedMemConfig banks = cudaSharedMemBankSizeFourByte;
    std::array<std::size_t, 7> limits{1024, 8650752, 8 << 20, 2, 2048, 64, 0};  ///< By cudaLimit.
} preferences;

std::size_t& limit_named(cudaLimit limit) {
    require(static_cast<std::size_t>(limit) < preferences.limits.size(), cudaErrorUnsupportedLimit);
    return preferences.limits.at(limit);
}

void set_device_flags(unsigned flags) {
    require((flags & ~cudaDeviceMask) == 0);
    preferences.flags = flags | cudaDeviceMapHost;
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
    return call_despite_fault([&] { give(count, 1); });
}

cudaError_t cudaGetDevice(int* device) {
    return call_despite_fault([&] { give(device, 0); });
}

cudaError_t cudaSetDevice(int device) {
    return call_despite_fault([&] { require_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
    return call([&] {
        require_device(device);
        if (flags != 0) set_device_flags(deviceFlags);
    });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* prop) {
    return call([&] {
        require(prop != nullptr);
        give(device, 0);
    });
}

cudaError_t cudaSetValidDevices(int* device_arr, int len) {
    return call([&] {
        for (int k = 0; k < len; ++k) require_device(given(device_arr + k));
    });
}

cudaError_t cudaDeviceSynchronize() {
    return call([] { wait_for_device(); });
}

cudaError_t cudaDeviceReset() {
    return call_despite_fault([] {
        device().reset();
        preferences = {};
        set_sticky_error(cudaSuccess);
    });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return call([&] { set_device_flags(flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return call([&] { give(flags, preferences.flags); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return call([&] {
        limit_named(limit) = value;
        if (limit == cudaLimitMallocHeapSize) device().heap_size = Bytes(value);
        if (limit == cudaLimitMaxL2FetchGranularity) note_unmodelled("the L2 fetch granularity");
    });
}

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
    return call([&] { give(pValue, limit_named(limit)); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cacheConfig) {
    return call([&] {
        preferences.cache = cacheConfig;
        note_unmodelled("a split between L1 and shared memory");
    });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* pCacheConfig) {
    return call([&] { give(pCacheConfig, preferences.cache); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
    return call([&] {
        preferences.banks = config;
        if (config == cudaSharedMemBankSizeEightByte) note_unmodelled("eight-byte banks");
    });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* pConfig) {
    return call([&] { give(pConfig, preferences.banks); });
}

/// No line ever persists, so there is nothing to reset.
cudaError_t cudaCtxResetPersistingL2Cache() {
    return call([] {});
}

cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
    return call([&] {
        require_device(device);
        require(pciBusId != nullptr && len > 0);
        std::snprintf(pciBusId, len, "%s", pci_bus_id);
    });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* pciBusId) {
    return call([&] {
        require(std::strcmp(&given(pciBusId), pci_bus_id) == 0, cudaErrorInvalidDevice);
        give(device, 0);
    });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
    return call([&] {
        require_device(device);
        require_device(peerDevice);
        give(canAccessPeer, 0);
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peerDevice*/, unsigned /*flags*/) {
    return call([] { throw Refusal{cudaErrorInvalidDevice}; });
}

cudaError_t cudaDeviceDisablePeerAccess(int /*peerDevice*/) {
    return call([] { throw Refusal{cudaErrorInvalidDevice}; });
}

cudaError_t cudaDeviceGetP2PAttribute(int* /*value*/, cudaDeviceP2PAttr /*attr*/, int /*srcDevice*/,
                                      int /*dstDevice*/) {
    return call([] { throw Refusal{cudaErrorInvalidDevice}; });
}

// As on a GPU with no profiler attached, these do nothing: every launch is reported.
cudaError_t cudaProfilerStart() {
    return call([] {});
}

cudaError_t cudaProfilerStop() {
    return call([] {});
}

}  // extern "C"

}  // namespace warpcost::runtime
