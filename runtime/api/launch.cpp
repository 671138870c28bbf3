// The ways to launch a kernel.

#include <cuda_runtime_api.h>

#include <cstring>
#include <span>

#include "runtime/api/call.hpp"
#include "runtime/api/kernels.hpp"
#include "runtime/api/streams.hpp"
#include "runtime/launching/device.hpp"
#include "sim/launch/refusal.hpp"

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

bool is_within(Dim3 size, Dim3 most) {
    return size.volume() != 0 && size.x <= most.x && size.y <= most.y && size.z <= most.z;
}

std::string dimensions(Dim3 size) { return fmt::format("{}x{}x{}", size.x, size.y, size.z); }

/// Programs often do not check a launch, so the report says why it did not happen.
[[noreturn]] void refuse_launch(std::string_view subject, cudaError_t code, std::string_view why) {
    device().journal.add_warning({"launch_refused", fmt::format("{} was not launched: {} ({})",
                                                                subject, why, error_name(code))});
    device().journal.add_launch_error(error_name(code));
    throw Refusal{code, true};
}

[[noreturn]] void refuse_launch(const KernelCall& launch, cudaError_t code, std::string_view why) {
    refuse_launch('`' + launch.kernel->launch.kernel_name + '`', code, why);
}

/// A call that launches. Whatever refuses it, such as a destroyed stream, refuses the launch.
cudaError_t launching_call(CallBody body) {
    return call([&] {
        try {
            body();
        } catch (const Refusal& refusal) {
            if (refusal.is_explained) throw;
            refuse_launch("a kernel", refusal.code, error_text(refusal.code));
        }
    });
}

void check_configuration(const KernelCall& launch) {
    const Kernel& kernel = *launch.kernel;
    const LaunchLimits& limits = card().limits;
    const Count threads = launch.block.volume();
    if (!is_within(launch.grid, limits.grid)) {
        refuse_launch(launch, cudaErrorInvalidConfiguration,
                      fmt::format("its grid is {}, and the card takes from 1x1x1 to {}",
                                  dimensions(launch.grid), dimensions(limits.grid)));
    }
    if (!is_within(launch.block, limits.block) || threads > limits.threads_per_block) {
        refuse_launch(launch, cudaErrorInvalidConfiguration,
                      fmt::format("its block is {}, and the card takes 1 to {} threads, within {}",
                                  dimensions(launch.block), limits.threads_per_block,
                                  dimensions(limits.block)));
    }
    if (const auto why = refusal_of_block(kernel.launch.kernel(), launch.block))
        refuse_launch(launch, cudaErrorInvalidValue, *why);
    // A launch may state the cluster that its kernel leaves open.
    if (const auto why = refusal_of_grid(kernel.launch.kernel(), launch.grid);
        why && kernel.launch.kernel().cluster)
        refuse_launch(launch, cudaErrorInvalidClusterSize, *why);
    if (launch.dynamic_shared > dynamic_shared_limit(kernel)) {
        refuse_launch(launch, cudaErrorInvalidValue,
                      fmt::format("it asks for {} B of dynamic shared memory, and may have {} B",
                                  launch.dynamic_shared.value, dynamic_shared_limit(kernel).value));
    }
    if (resident_blocks_per_sm(kernel, launch.block, launch.dynamic_shared) == 0) {
        refuse_launch(launch, cudaErrorLaunchOutOfResources,
                      "one block needs more registers or shared memory than the card has");
    }
}

KernelCall cooperative(KernelCall launch) {
    const Count most = Count{card().sms} *
                       resident_blocks_per_sm(*launch.kernel, launch.block, launch.dynamic_shared);
    if (launch.grid.volume() > most) {
        refuse_launch(launch, cudaErrorCooperativeLaunchTooLarge,
                      fmt::format("it has {} blocks, and the card holds {} at once",
                                  launch.grid.volume(), most));
    }
    launch.cooperative = true;
    return launch;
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
    Kernel& kernel = kernel_of(function);
    KernelCall launch{&kernel,
                      {grid.x, grid.y, grid.z},
                      {block.x, block.y, block.z},
                      Bytes(shared_bytes),
                      kernel.launch.parameters};
    check_configuration(launch);
    for (const Parameter& parameter : kernel.parameters) {
        std::memcpy(&launch.arguments[parameter.offset.value], given(arguments++),
                    parameter.size.value);
    }
    return launch;
}

extern "C" {

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             size_t sharedMem, cudaStream_t stream) {
    return launching_call(
        [&] { submit(stream, kernel_call(func, gridDim, blockDim, args, sharedMem)); });
}

cudaError_t cudaLaunchKernel_ptsz(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                  size_t sharedMem, cudaStream_t stream) {
    call_despite_fault([] { use_per_thread_streams(); });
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
