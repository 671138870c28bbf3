#pragma once

// What every entry point of the stand-in is made with.

#include <driver_types.h>

#include <string_view>

#include "arch/card.hpp"
#include "runtime/device/memory.hpp"

namespace warpcost::runtime {

struct Device;
struct Registry;

/// Ends a call with the code that CUDA would return.
struct Refusal {
    cudaError_t code;
    bool is_explained = false;  ///< The journal has the reason already.
};

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
    if (!condition) throw Refusal{code};
}

inline void require_device(int ordinal) { require(ordinal == 0, cudaErrorInvalidDevice); }

/// Answers through one of the caller's pointers.
template <class Out, class Value>
void give(Out* out, const Value& value) {
    require(out != nullptr);
    *out = static_cast<Out>(value);
}

template <class Out, class Value>
void give_if_asked(Out* out, const Value& value) {
    if (out != nullptr) give(out, value);
}

template <class In>
const In& given(const In* in) {
    require(in != nullptr);
    return *in;
}

/// Stops the program, and says that the stand-in lacks `what`.
[[noreturn]] void lack(std::string_view what);

/// Warns that the program asks for `what`, which changes no result but could change a real cost.
void note_unmodelled(std::string_view what);

/// Warns that a call has failed, as programs often do not check.
void warn_of(std::string_view call, cudaError_t code);

/// As cudaGetErrorName and cudaGetErrorString give them, without counting as the program's check.
const char* error_name(cudaError_t code);
const char* error_text(cudaError_t code);

/// Returns `code`, which the program has now looked at.
cudaError_t checked_by_program(cudaError_t code);

/// The body of a call, by reference: far less to compile than a std::function for each.
class CallBody {
public:
    template <class Function>
    CallBody(const Function& function)
        : function_(&function),
          invoke_([](const void* self) { (*static_cast<const Function*>(self))(); }) {}

    void operator()() const { invoke_(function_); }

private:
    const void* function_;
    void (*invoke_)(const void*);
};

/// Runs `body` while no other thread is in a call. A Refusal is returned, and becomes the thread's
/// last error; any other exception stops the program. After a kernel's fault, returns that instead.
cudaError_t call(CallBody body, const char* name = __builtin_FUNCTION());

/// The same for calls that still work after a kernel's fault.
cudaError_t call_despite_fault(CallBody body, const char* name = __builtin_FUNCTION());

/// Makes later calls fail with `code`, until it is set to cudaSuccess.
void set_sticky_error(cudaError_t code);
bool has_faulted();

// These are for use inside a call.
Registry& registry();
Device& device();
const Card& card();
Memory& memory();

/// The allocation that holds all of the range; the call is refused if none does.
Allocation& allocation_holding(const void* start, std::size_t bytes);
/// A new allocation; the call is refused if there is no room.
Allocation& allocate(std::size_t bytes, MemoryKind kind);

}  // namespace warpcost::runtime

// The names that `--default-stream per-thread` gives to calls: `_ptds` for the synchronous copies
// and sets, `_ptsz` for those that take a stream.
#define WARPCOST_ALSO_PTDS(name) [[gnu::alias(#name)]] decltype(name) name##_ptds
#define WARPCOST_ALSO_PTSZ(name) [[gnu::alias(#name)]] decltype(name) name##_ptsz
