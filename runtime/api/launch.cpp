// The ways to launch a kernel.

#include <cuda_runtime_api.h>

#include <span>

#include "runtime/api/launch.hpp"
#include "runtime/device/device.hpp"
#include "runtime/device/launch/launch_limits.hpp"
#include "runtime/device/streams/streams.hpp"

namespace warpcost::runtime {
namespace {

/// What stands between <<< and >>>. They nest if an argument of a launch makes a launch.
struct PushedConfiguration {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
    PushedConfiguration* outer = nullptr;
};
thread_local PushedConfiguration* pushed_configuration = nullptr;

/// A call that launches. Whatever refuses it, such as a destroyed stream, refuses the launch.
cudaError_t launching_call(CallBody body) {
    return call([&] {
        try {
            body();
        } catch (const CudaError& error) {
            if (error.is_explained) throw;
            refuse_launch("a kernel", error.code, error_text(error.code));
        }
    });
}

}  // namespace

KernelCall with_attribute(KernelCall launch, const cudaLaunchAttribute& attribute) {
    const cudaLaunchAttributeValue& value = attribute.val;
    if (attribute.id == cudaLaunchAttributeCooperative && value.cooperative != 0) {
        return cooperative(std::move(launch));
    }
    if (attribute.id == cudaLaunchAttributeClusterDimension &&
        value.clusterDim.x * value.clusterDim.y * value.clusterDim.z > 1) {
        lack("thread block clusters");
    }
    if (attribute.id == cudaLaunchAttributeProgrammaticEvent) lack("a programmatic launch event");
    if (attribute.id == cudaLaunchAttributeAccessPolicyWindow)
        note_unmodelled("an L2 access policy");
    return launch;
}

KernelCall kernel_call(const void* function, dim3 grid, dim3 block, void** arguments,
                       std::size_t shared_bytes) {
    return checked_call(kernel_of(function), {grid.x, grid.y, grid.z}, {block.x, block.y, block.z},
                        Bytes(shared_bytes), arguments);
}

extern "C" {

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
    return launching_call(
        [&] { submit(stream, kernel_call(func, gridDim, blockDim, args, sharedMem)); });
}

cudaError_t cudaLaunchKernel_ptsz(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                  size_t sharedMem, cudaStream_t stream) {
    call_despite_fault([] { device().timeline.default_is_per_thread = true; });
    return cudaLaunchKernel(func, gridDim, blockDim, args, sharedMem, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
    return launching_call([&] {
        submit(stream, cooperative(kernel_call(func, gridDim, blockDim, args, sharedMem)));
    });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
    return launching_call([&] {
        const cudaLaunchConfig_t& how = given(config);
        KernelCall launch =
            kernel_call(func, how.gridDim, how.blockDim, args, how.dynamicSmemBytes);
        for (const cudaLaunchAttribute& attribute : std::span(how.attrs, how.numAttrs)) {
            launch = with_attribute(std::move(launch), attribute);
        }
        submit(how.stream, launch);
    });
}

WARPCOST_ALSO_PTSZ(cudaLaunchCooperativeKernel);
WARPCOST_ALSO_PTSZ(cudaLaunchKernelExC);

// NOLINTBEGIN(bugprone-reserved-identifier): these are what nvcc makes of <<< >>>.

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
    pushed_configuration =
        new PushedConfiguration{grid, block, shared_bytes, stream, pushed_configuration};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
    return call_despite_fault([&] {
        const std::unique_ptr<PushedConfiguration> popped(pushed_configuration);
        require(popped != nullptr, cudaErrorMissingConfiguration);
        pushed_configuration = popped->outer;
        *grid = popped->grid;
        *block = popped->block;
        *shared_bytes = popped->shared_bytes;
        *stream = popped->stream;
    });
}

cudaError_t __cudaGetKernel(const void** kernel, const void* stub) {
    *kernel = stub;
    return cudaSuccess;
}

[[gnu::alias("cudaLaunchKernel")]] decltype(cudaLaunchKernel) __cudaLaunchKernel;
[[gnu::alias("cudaLaunchKernel_ptsz")]] decltype(cudaLaunchKernel) __cudaLaunchKernel_ptsz;

// NOLINTEND(bugprone-reserved-identifier)

}  // extern "C"

}  // namespace warpcost::runtime
