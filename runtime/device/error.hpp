#pragma once

namespace warpcost::runtime {

/// The errors that the device raises, by their numbers in CUDA's runtime API.
namespace cuda_error {
enum Code : int {
    success = 0,
    invalid_value = 1,
    memory_allocation = 2,
    invalid_configuration = 9,
    invalid_pitch_value = 12,
    invalid_symbol = 13,
    invalid_device_function = 98,
    no_kernel_image_for_device = 209,
    invalid_resource_handle = 400,
    illegal_state = 401,
    illegal_address = 700,
    launch_out_of_resources = 701,
    assertion = 710,
    misaligned_address = 716,
    launch_failure = 719,
    cooperative_launch_too_large = 720,
    stream_capture_unsupported = 900,
    stream_capture_invalidated = 901,
    stream_capture_merge = 902,
    stream_capture_unmatched = 903,
    stream_capture_isolation = 905,
    stream_capture_implicit = 906,
    captured_event = 907,
    invalid_cluster_size = 912,
};
}  // namespace cuda_error

/// Ends a call with the code that CUDA would return.
struct CudaError {
    int code;
    bool is_explained = false;  ///< The log has the reason already.
};

inline void require(bool condition, int code = cuda_error::invalid_value) {
    if (!condition) throw CudaError{code};
}

/// As cudaGetErrorName and cudaGetErrorString give them.
const char* error_name(int code);
const char* error_text(int code);

}  // namespace warpcost::runtime
