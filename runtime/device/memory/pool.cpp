#include "runtime/device/memory/pool.hpp"

#include "runtime/device/device.hpp"

namespace warpcost::runtime {
namespace {

void count_as_given(CUmemPoolHandle_st& pool, ByteAddress address) {
    std::erase(pool.given_out, address);
    pool.given_out.push_back(address);
    pool.most_used = std::max(pool.most_used, bytes_in_use(pool));
}

}  // namespace

std::uint64_t bytes_in_use(CUmemPoolHandle_st& pool) {
    std::erase_if(pool.given_out, [](ByteAddress at) { return memory().find(at) == nullptr; });
    Bytes sum;
    for (const ByteAddress address : pool.given_out) sum += memory().find(address)->size;
    return sum.value;
}

void* allocate_from(CUmemPoolHandle_st* handle, std::size_t bytes, CUstream_st* stream) {
    CUmemPoolHandle_st& pool = *objects().at(handle);
    stream_of(stream);
    if (bytes == 0) return nullptr;
    const Allocation& made = allocate(bytes, MemoryKind::device);
    count_as_given(pool, made.address);
    submit(stream, GraphAllocation{pointer_to(made.address), made.size});
    return pointer_to(made.address);
}

Busy perform(const GraphAllocation& allocation) {
    require(memory().allocate_again(address_of(allocation.address), allocation.size) != nullptr,
            cuda_error::memory_allocation);
    if (allocation.is_in_graph) count_as_given(device().graph_pool, address_of(allocation.address));
    return {};
}

Busy perform(const GraphFree& free) {
    free_memory(free.address, {MemoryKind::device});
    return {};
}

}  // namespace warpcost::runtime
