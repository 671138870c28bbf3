#include "gpu/cuda/tracer.hpp"

#include <atomic>

#include "base/error.hpp"
#include "gpu/cuda/cupti.hpp"

namespace warpcost::gpu {
namespace {

constexpr std::size_t trace_buffer_bytes = 1 << 16;

// CUPTI's callbacks carry no argument of ours, and may run on its own thread.
std::atomic<std::uint64_t> traced_nanoseconds;

void lend_trace_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
    *buffer = new std::uint8_t[trace_buffer_bytes];
    *size = trace_buffer_bytes;
    *most_records = 0;
}

void read_trace_buffer(driver::Context /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                       std::size_t /*size*/, std::size_t used) {
    cupti::KernelRecord* record = nullptr;
    while (cupti::attempt("cuptiActivityGetNextRecord", buffer, used, &record) ==
           cupti::Status::success) {
        if (record->kind == cupti::ActivityKind::kernel) {
            traced_nanoseconds = record->end_ns - record->start_ns;
        }
    }
    delete[] buffer;
}

}  // namespace

Seconds traced_duration(const std::function<void()>& run) {
    traced_nanoseconds = 0;
    cupti::call("cuptiActivityRegisterCallbacks", &lend_trace_buffer, &read_trace_buffer);
    cupti::call("cuptiActivityEnable", cupti::ActivityKind::kernel);
    run();
    cupti::call("cuptiActivityFlushAll", std::uint32_t{0});
    cupti::call("cuptiActivityDisable", cupti::ActivityKind::kernel);
    if (traced_nanoseconds == 0) fail<MachineError>("CUPTI recorded no time for the kernel");
    return Seconds(static_cast<double>(traced_nanoseconds) * 1e-9);
}

}  // namespace warpcost::gpu
