#include "runtime/api/call.hpp"

#include <cuda_runtime_api.h>

#include <utility>

#include "runtime/device/device.hpp"

namespace warpcost::runtime {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
thread_local bool has_met_sticky_error = false;

/// Returns `code`, which the program has now looked at.
cudaError_t checked_by_program(cudaError_t code) {
    if (code != cudaSuccess)
        call_despite_fault([&] { device().log.add_checked_error(error_name(code)); });
    return code;
}

}  // namespace

cudaError_t call_despite_fault(CallBody body, const char* name) {
    const auto code = static_cast<cudaError_t>(device_call(body, name));
    if (code != cudaSuccess) last_error = code;
    return code;
}

cudaError_t call(CallBody body, const char* name) {
    const auto unless_faulted = [&] {
        has_met_sticky_error = device().has_faulted();
        require(!has_met_sticky_error, device().sticky_error);
        body();
    };
    return call_despite_fault(unless_faulted, name);
}

extern "C" {

cudaError_t cudaPeekAtLastError() { return checked_by_program(last_error); }

cudaError_t cudaGetLastError() {
    return checked_by_program(has_met_sticky_error ? last_error
                                                   : std::exchange(last_error, cudaSuccess));
}

const char* cudaGetErrorName(cudaError_t error) { return error_name(checked_by_program(error)); }
const char* cudaGetErrorString(cudaError_t error) { return error_text(checked_by_program(error)); }

cudaError_t cudaDeviceReset() {
    last_error = cudaSuccess;
    has_met_sticky_error = false;
    return call_despite_fault([] { device().reset(); });
}

}  // extern "C"

}  // namespace warpcost::runtime
