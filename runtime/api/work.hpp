#pragma once

// What a stream or a graph can be given to do.

#include <driver_types.h>

#include <memory>
#include <variant>

#include "runtime/device/kernel_call.hpp"

namespace warpcost::runtime {

/// Rows and slices of bytes, in any memory.
struct Region {
    const void* start = nullptr;
    std::size_t pitch = 0;
    std::size_t slice_pitch = 0;
};

struct Copy {
    Region to;
    Region from;
    cudaExtent extent{};  ///< Its width is in bytes.
};

struct Set {
    Region to;
    cudaExtent extent{};  ///< Its width is in bytes.
    unsigned value = 0;
    unsigned value_bytes = 1;
};

struct ChildGraph {
    std::shared_ptr<CUgraph_st> graph;
};

struct EventWait {
    cudaEvent_t event = nullptr;
};

struct EventRecord {
    cudaEvent_t event = nullptr;
};

struct GraphAllocation {
    void* address = nullptr;
    Bytes size;
    bool is_in_graph = false;  ///< Else it comes from a pool.
};

struct GraphFree {
    void* address = nullptr;
};

struct Conditional {
    enum class Type { if_else, while_loop, switch_case };  ///< In CUDA's order.

    std::uint64_t handle = 0;
    Type type = Type::if_else;
    std::vector<ChildGraph> bodies;
};

using Work = std::variant<KernelCall, Copy, Set, cudaHostNodeParams, ChildGraph, std::monostate,
                          EventWait, EventRecord, GraphAllocation, GraphFree, Conditional>;

// Each of these checks its arguments as CUDA does, and refuses the call if they are wrong.
KernelCall kernel_call(const void* function, dim3 grid, dim3 block, void** arguments,
                       std::size_t shared_bytes);
KernelCall with_attribute(KernelCall launch, const cudaLaunchAttribute& attribute);
Copy copy_of(Region to, Region from, cudaExtent extent, cudaMemcpyKind kind);
Copy copy_of(const void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
Copy copy_of(const cudaMemcpy3DParms& parameters);
Copy copy_to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                    cudaMemcpyKind kind);
Copy copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                      cudaMemcpyKind kind);
Set set_of(const cudaMemsetParams& parameters);

/// The parts of a card that work at the same time, each on one thing after another.
enum class Engine { compute, upload, download, none };

struct Busy {
    Engine engine = Engine::none;
    Seconds time;
};

// Each of these does the work at once, and says how long the card would take.
Busy perform(const KernelCall& kernel);
Busy perform(const Copy& copy);
Busy perform(const Set& set);
Busy perform(const GraphAllocation& allocation);
Busy perform(const GraphFree& free);

}  // namespace warpcost::runtime
