#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/cuda/driver.hpp"

/// The part of CUPTI's headers that we call. The range profiler exists from CUDA 12.6 on.
/// tests/gpu/abi_test.cpp holds these layouts to the real ones.
namespace warpcost::gpu::cupti {

enum class Status {
    success = 0,
    no_more_records = 12,
    insufficient_privileges = 35,
    insufficient_virtual_privileges = 40,
};

/// Throws a MachineError if CUPTI is not installed.
const Library& library();

/// Throws a MachineError unless `status` is success.
void check(Status status, const char* call);

template <class... Arguments>
Status attempt(const char* name, Arguments... arguments) {
    return library().function<Status(Arguments...)>(name)(arguments...);
}

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
    check(attempt(name, arguments...), name);
}

// Activity records.

enum class ActivityKind { kernel = 3 };

/// The start of CUpti_ActivityKernel, which has been the same since its version 4.
struct KernelRecord {
    ActivityKind kind;
    std::uint8_t cache_config;
    std::uint8_t shared_config;
    std::uint16_t registers;
    std::uint32_t partitioning_requested;
    std::uint32_t partitioning_executed;
    std::uint64_t start_ns;
    std::uint64_t end_ns;
};

// The range profiler. Each function takes one structure that starts with its own size, which is
// counted to the end of its last field.

struct Header {
    std::size_t size = 0;
    void* reserved = nullptr;
};

template <class Parameters>
constexpr std::size_t declared_size() {
    if constexpr (requires { Parameters::padding; })
        return sizeof(Parameters) - Parameters::padding;
    return sizeof(Parameters);
}

template <class Parameters>
Status attempt_with(Parameters& parameters, const Library& from = library()) {
    parameters.header.size = declared_size<Parameters>();
    return from.function<Status(Parameters*)>(Parameters::function)(&parameters);
}

/// Returns the parameters with their outputs filled in.
template <class Parameters>
Parameters invoke(Parameters parameters, const Library& from = library()) {
    check(attempt_with(parameters, from), Parameters::function);
    return parameters;
}

using Host = struct OpaqueHost*;
using Target = struct OpaqueTarget*;

enum class ProfilerType { range = 0 };
enum class RangeMode { each_kernel = 1 };
enum class ReplayMode { by_caller = 3 };

struct Initialise {
    static constexpr const char* function = "cuptiProfilerInitialize";
    Header header;
};

struct GetChipName {
    static constexpr const char* function = "cuptiDeviceGetChipName";
    Header header;
    std::size_t device = 0;
    const char* chip = nullptr;
};

struct GetAvailability {
    static constexpr const char* function = "cuptiProfilerGetCounterAvailability";
    Header header;
    driver::Context context = nullptr;
    std::size_t size = 0;
    std::uint8_t* image = nullptr;
};

struct CreateHost {
    static constexpr const char* function = "cuptiProfilerHostInitialize";
    Header header;
    ProfilerType type = ProfilerType::range;
    const char* chip = nullptr;
    const std::uint8_t* availability = nullptr;
    Host host = nullptr;
};

struct DestroyHost {
    static constexpr const char* function = "cuptiProfilerHostDeinitialize";
    Header header;
    Host host = nullptr;
};

struct AddMetrics {
    static constexpr const char* function = "cuptiProfilerHostConfigAddMetrics";
    Header header;
    Host host = nullptr;
    const char* const* names = nullptr;
    std::size_t count = 0;
};

struct GetConfigSize {
    static constexpr const char* function = "cuptiProfilerHostGetConfigImageSize";
    Header header;
    Host host = nullptr;
    std::size_t size = 0;
};

struct GetConfig {
    static constexpr const char* function = "cuptiProfilerHostGetConfigImage";
    Header header;
    Host host = nullptr;
    std::size_t size = 0;
    std::uint8_t* image = nullptr;
};

struct Evaluate {
    static constexpr const char* function = "cuptiProfilerHostEvaluateToGpuValues";
    Header header;
    Host host = nullptr;
    const std::uint8_t* data = nullptr;
    std::size_t data_size = 0;
    std::size_t range = 0;
    const char* const* names = nullptr;
    std::size_t count = 0;
    double* values = nullptr;
};

struct Enable {
    static constexpr const char* function = "cuptiRangeProfilerEnable";
    Header header;
    driver::Context context = nullptr;
    Target target = nullptr;
};

struct Disable {
    static constexpr const char* function = "cuptiRangeProfilerDisable";
    Header header;
    Target target = nullptr;
};

struct GetDataSize {
    static constexpr const char* function = "cuptiRangeProfilerGetCounterDataSize";
    Header header;
    Target target = nullptr;
    const char* const* names = nullptr;
    std::size_t count = 0;
    std::size_t ranges = 1;
    std::uint32_t range_nodes = 1;
    std::size_t size = 0;
};

struct ClearData {
    static constexpr const char* function = "cuptiRangeProfilerCounterDataImageInitialize";
    Header header;
    Target target = nullptr;
    std::size_t size = 0;
    std::uint8_t* data = nullptr;
};

struct Configure {
    static constexpr const char* function = "cuptiRangeProfilerSetConfig";
    static constexpr std::size_t padding = 6;
    Header header;
    Target target = nullptr;
    std::size_t config_size = 0;
    const std::uint8_t* config = nullptr;
    std::size_t data_size = 0;
    std::uint8_t* data = nullptr;
    RangeMode range_mode = RangeMode::each_kernel;
    ReplayMode replay_mode = ReplayMode::by_caller;
    std::size_t ranges_per_pass = 1;
    std::uint16_t nesting_levels = 1;
    std::uint16_t least_nesting_level = 1;
    std::size_t pass = 0;
    std::uint16_t nesting_level = 1;
};

struct StartPass {
    static constexpr const char* function = "cuptiRangeProfilerStart";
    Header header;
    Target target = nullptr;
};

struct StopPass {
    static constexpr const char* function = "cuptiRangeProfilerStop";
    static constexpr std::size_t padding = 7;
    Header header;
    Target target = nullptr;
    std::size_t pass = 0;
    std::size_t nesting_level = 0;
    std::uint8_t was_last = 0;
};

struct Decode {
    static constexpr const char* function = "cuptiRangeProfilerDecodeData";
    Header header;
    Target target = nullptr;
    std::size_t dropped_ranges = 0;
};

}  // namespace warpcost::gpu::cupti
