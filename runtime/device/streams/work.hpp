#pragma once

// What a stream or a graph can be given to do.

#include <array>
#include <map>
#include <memory>
#include <variant>

#include "runtime/device/launch/kernel_call.hpp"
#include "runtime/device/memory/memory.hpp"

struct CUevent_st;
struct CUgraph_st;

namespace warpcost::runtime {

/// Values that are only kept for the program to read back, by CUDA's numbers for them.
using LaunchAttributes = std::map<int, std::array<std::byte, 64>>;

struct Extent {
    std::size_t width = 0;  ///< In bytes.
    std::size_t height = 1;
    std::size_t depth = 1;

    std::size_t bytes() const { return width * height * depth; }
};

/// Rows and slices of bytes, in any memory.
struct Region {
    const void* start = nullptr;
    std::size_t pitch = 0;
    std::size_t slice_pitch = 0;
};

struct Copy {
    Region to;
    Region from;
    Extent extent;
};

struct Set {
    Region to;
    Extent extent;
    unsigned value = 0;
    unsigned value_bytes = 1;
};

struct HostCall {
    void (*function)(void*) = nullptr;
    void* data = nullptr;
};

struct ChildGraph {
    std::shared_ptr<CUgraph_st> graph;
};

struct EventWait {
    CUevent_st* event = nullptr;
};

struct EventRecord {
    CUevent_st* event = nullptr;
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

using Work = std::variant<KernelCall, Copy, Set, HostCall, ChildGraph, std::monostate, EventWait,
                          EventRecord, GraphAllocation, GraphFree, Conditional>;

/// Null for the program's pageable memory. The call fails if the region overruns its allocation.
Allocation* allocation_under(const Region& region, Extent extent);

/// Where this process reaches a range that a library's kernel would use.
std::byte* bytes_for_library(const void* start, std::size_t bytes, bool is_written);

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
