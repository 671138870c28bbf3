#include "gpu/cuda/driver.hpp"

#include <array>

#include "base/error.hpp"

namespace warpcost::gpu::driver {
namespace {

/// The 700s of CUresult: illegal addresses and instructions, traps, and too large a launch.
bool is_kernel_fault(Status status) { return static_cast<int>(status) / 100 == 7; }

}  // namespace

const Library& library() {
    static const Library loaded(
        std::array<std::string, 1>{"libcuda.so.1"},
        "this machine has no NVIDIA GPU, or no driver for it (libcuda.so.1 does not load)");
    return loaded;
}

void check(Status status, const char* call) {
    if (status == Status::success) return;
    if (status == Status::no_device || status == Status::stub_library) {
        fail<MachineError>("this machine has no NVIDIA GPU that the driver can use");
    }
    const char* text = nullptr;
    if (describe_error.attempt(status, &text) != Status::success) text = "unknown error";
    const int code = static_cast<int>(status);
    if (is_kernel_fault(status))
        fail("the kernel failed on the GPU: {} (CUDA error {})", text, code);
    fail<MachineError>("{} failed: {} (CUDA error {})", call, text, code);
}

}  // namespace warpcost::gpu::driver
