// Checking, doing and timing copies and sets. Every kind comes down to rows of bytes.

#include <algorithm>
#include <cstring>

#include "runtime/api/call.hpp"
#include "runtime/api/memory/arrays.hpp"
#include "runtime/api/memory/memory.hpp"
#include "runtime/api/work.hpp"
#include "runtime/launching/device.hpp"

namespace warpcost::runtime {
namespace {

std::size_t bytes_in(cudaExtent extent) { return extent.width * extent.height * extent.depth; }

/// From the region's first byte to just after its last.
std::size_t span_of(const Region& region, cudaExtent extent) {
    return (extent.depth - 1) * region.slice_pitch + (extent.height - 1) * region.pitch +
           extent.width;
}

/// One side of a transfer, where this process can reach it.
struct Reached {
    Region region;
    std::byte* first = nullptr;
    Allocation* allocation = nullptr;  ///< None for the program's pageable memory.

    std::byte* row(std::size_t index, cudaExtent extent) const {
        return first + index / extent.height * region.slice_pitch +
               index % extent.height * region.pitch;
    }
    bool is_on_card() const {
        return allocation != nullptr && allocation->kind < MemoryKind::pinned;
    }
};

Allocation* allocation_under(const Region& region, cudaExtent extent) {
    require(region.start != nullptr);
    require(extent.height * extent.depth == 1 || region.pitch >= extent.width,
            cudaErrorInvalidPitchValue);
    const ByteAddress address = address_of(region.start);
    if (!Memory::is_device_address(address) && memory().find(address) == nullptr) return nullptr;
    return &allocation_holding(region.start, span_of(region, extent));
}

Reached reach(const Region& region, cudaExtent extent) {
    Allocation* allocation = allocation_under(region, extent);
    const ByteAddress address = address_of(region.start);
    if (allocation == nullptr) return {region, pointer_to(address), nullptr};
    return {region, allocation->bytes() + (address - allocation->address).value, allocation};
}

Seconds time_in_dram(std::size_t bytes) {
    return card().timing.launch_cost +
           Bytes(bytes) / (card().dram.peak * card().timing.dram_efficiency);
}

Busy time_of_copy(const Reached& to, const Reached& from, std::size_t bytes) {
    if (!to.is_on_card() && !from.is_on_card()) return {};
    if (to.is_on_card() && from.is_on_card()) return {Engine::compute, time_in_dram(2 * bytes)};
    // Assumed: the driver stages pageable memory at about the speed of one core's memcpy.
    constexpr BytesPerSecond staging_rate(10e9);
    const bool is_pinned = to.allocation != nullptr && from.allocation != nullptr;
    const auto rate = is_pinned ? card().host_link : std::min(card().host_link, staging_rate);
    return {to.is_on_card() ? Engine::upload : Engine::download,
            card().timing.launch_cost + Bytes(bytes) / rate};
}

const void* within_symbol(const void* symbol, std::size_t offset, std::size_t bytes) {
    const Allocation& variable = symbol_allocation(symbol);
    require(variable.covers(variable.address + Bytes(offset), Bytes(bytes)));
    return pointer_to(variable.address + Bytes(offset));
}

Region region_of(cudaArray_t array, const cudaPitchedPtr& pitched, cudaPos at, cudaExtent extent) {
    require((array == nullptr) != (pitched.ptr == nullptr));
    if (array != nullptr) {
        const cudaArray& known = array_of(array);
        return known.region({at.x * known.element_bytes(), at.y, at.z}, extent);
    }
    const std::size_t slice_pitch = pitched.pitch * pitched.ysize;
    const std::size_t offset = at.z * slice_pitch + at.y * pitched.pitch + at.x;
    return {static_cast<std::byte*>(pitched.ptr) + offset, pitched.pitch, slice_pitch};
}

}  // namespace

Copy copy_of(Region to, Region from, cudaExtent extent, cudaMemcpyKind kind) {
    require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    if (bytes_in(extent) == 0) return {};
    const bool both = kind == cudaMemcpyDeviceToDevice;
    require(allocation_under(to, extent) != nullptr || !(both || kind == cudaMemcpyHostToDevice));
    require(allocation_under(from, extent) != nullptr || !(both || kind == cudaMemcpyDeviceToHost));
    return {to, from, extent};
}

Copy copy_of(const void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    return copy_of(Region{to}, Region{from}, {bytes, 1, 1}, kind);
}

Copy copy_of(const cudaMemcpy3DParms& parameters) {
    cudaExtent extent = parameters.extent;
    if (auto* array = parameters.srcArray != nullptr ? parameters.srcArray : parameters.dstArray) {
        extent.width *= array_of(array).element_bytes();
    }
    return copy_of(region_of(parameters.dstArray, parameters.dstPtr, parameters.dstPos, extent),
                   region_of(parameters.srcArray, parameters.srcPtr, parameters.srcPos, extent),
                   extent, parameters.kind);
}

Copy copy_to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                    cudaMemcpyKind kind) {
    require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
            cudaErrorInvalidMemcpyDirection);
    return copy_of(within_symbol(symbol, offset, bytes), from, bytes, kind);
}

Copy copy_from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                      cudaMemcpyKind kind) {
    require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
            cudaErrorInvalidMemcpyDirection);
    return copy_of(to, within_symbol(symbol, offset, bytes), bytes, kind);
}

Set set_of(const cudaMemsetParams& parameters) {
    const unsigned size = parameters.elementSize;
    require(size == 1 || size == 2 || size == 4);
    return {{parameters.dst, parameters.pitch},
            {parameters.width * size, parameters.height, 1},
            parameters.value,
            size};
}

Busy perform(const Copy& copy) {
    const cudaExtent extent = copy.extent;
    if (bytes_in(extent) == 0) return {};
    const Reached to = reach(copy.to, extent);
    const Reached from = reach(copy.from, extent);
    for (std::size_t row = 0; row < extent.height * extent.depth; ++row) {
        std::memmove(to.row(row, extent), from.row(row, extent), extent.width);
    }
    if (to.allocation != nullptr) to.allocation->mark_changed();
    if (to.is_on_card() || from.is_on_card())
        device().caches.note_transfer(Bytes(bytes_in(extent)));
    return time_of_copy(to, from, bytes_in(extent));
}

Busy perform(const Set& set) {
    const cudaExtent extent = set.extent;
    if (bytes_in(extent) == 0) return {};
    const Reached to = reach(set.to, extent);
    require(to.allocation != nullptr);
    for (std::size_t row = 0; row < extent.height * extent.depth; ++row) {
        std::byte* out = to.row(row, extent);
        if (set.value_bytes == 1) {
            std::memset(out, static_cast<int>(set.value), extent.width);
            continue;
        }
        for (std::size_t at = 0; at < extent.width; at += set.value_bytes) {
            std::memcpy(out + at, &set.value, set.value_bytes);
        }
    }
    to.allocation->mark_changed();
    device().caches.note_transfer(Bytes(bytes_in(extent)));
    return {Engine::compute, time_in_dram(bytes_in(extent))};
}

}  // namespace warpcost::runtime
