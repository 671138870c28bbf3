#include "runtime/api/call.hpp"

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "runtime/launching/device.hpp"

namespace warpcost::runtime {
namespace {

// Nothing here is ever destroyed: programs make calls from the destructors of their own statics.
Device* the_device = nullptr;
cudaError_t sticky_error = cudaSuccess;
thread_local cudaError_t last_error = cudaSuccess;
thread_local bool has_met_sticky_error = false;

std::recursive_mutex& call_mutex() {
    static auto* const mutex = new std::recursive_mutex;
    return *mutex;
}

[[noreturn]] void stop_program(const std::exception& cause) {
    if (the_device != nullptr) {
        the_device->journal.add_stop(cause);
    } else {
        std::cerr << "error: " << cause.what() << '\n';
    }
    std::cout.flush();
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
}

}  // namespace

void lack(std::string_view what) {
    device();  // Its journal carries the message.
    fail("the program uses {}, which warpcost's CUDA runtime lacks; docs/run.md lists what it has",
         what);
}

void note_unmodelled(std::string_view what) {
    device().journal.add_warning(
        {"request_unmodelled",
         fmt::format("the program asks for {}, which predictions leave out", what)});
}

void warn_of(std::string_view call, cudaError_t code) {
    device().journal.add_warning({"call_failed", fmt::format("{} returned {} ({})", call,
                                                             error_name(code), error_text(code))});
}

cudaError_t checked_by_program(cudaError_t code) {
    if (code == cudaSuccess) return code;
    const std::scoped_lock lock(call_mutex());
    if (the_device != nullptr) the_device->journal.add_checked_error(error_name(code));
    return code;
}

cudaError_t call_despite_fault(CallBody body, const char* name) {
    const std::scoped_lock lock(call_mutex());
    try {
        body();
        return cudaSuccess;
    } catch (const Refusal& refusal) {
        if (refusal.code != sticky_error && !refusal.is_explained) warn_of(name, refusal.code);
        return last_error = refusal.code;
    } catch (const std::exception& failure) {
        stop_program(failure);
    }
}

cudaError_t call(CallBody body, const char* name) {
    const auto unless_faulted = [&] {
        has_met_sticky_error = has_faulted();
        require(!has_met_sticky_error, sticky_error);
        body();
    };
    return call_despite_fault(unless_faulted, name);
}

void set_sticky_error(cudaError_t code) {
    sticky_error = code;
    if (code == cudaSuccess) last_error = cudaSuccess;
    has_met_sticky_error = false;
}

bool has_faulted() { return sticky_error != cudaSuccess; }

Registry& registry() {
    static auto* const registered = new Registry;
    return *registered;
}

// Not made before it is needed: that would leave litter on the heap before main, where programs
// that forget to clear their own arrays find zeros on a GPU.
Device& device() {
    if (the_device == nullptr) the_device = new Device(run_folder(), registry());
    return *the_device;
}

const Card& card() { return device().settings.card; }
Memory& memory() { return device().memory; }

Allocation& allocation_holding(const void* start, std::size_t bytes) {
    Allocation* allocation = memory().find(address_of(start));
    require(allocation != nullptr && allocation->covers(address_of(start), Bytes(bytes)));
    return *allocation;
}

Allocation& allocate(std::size_t bytes, MemoryKind kind) {
    const Bytes padded = Bytes(bytes) + device().settings.padding;
    Allocation* made = padded.value < bytes ? nullptr : memory().allocate(padded, kind);
    require(made != nullptr, cudaErrorMemoryAllocation);
    return *made;
}

extern "C" {

cudaError_t cudaPeekAtLastError() { return checked_by_program(last_error); }

cudaError_t cudaGetLastError() {
    return checked_by_program(has_met_sticky_error ? last_error
                                                   : std::exchange(last_error, cudaSuccess));
}

}  // extern "C"

}  // namespace warpcost::runtime
