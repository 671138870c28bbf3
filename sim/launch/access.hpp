#pragma once

#include <cstdint>
#include <string_view>

#include "base/address.hpp"

namespace warpcost {

enum class Space : std::uint8_t { global, shared, local, constant, texture, parameter, generic };

/// A reduction is an atomic whose result is unused.
enum class Operation : std::uint8_t { load, store, atomic, reduction };

/// What the instruction itself says about L1. `bulk` is a copy engine's access, which passes it by.
enum class CacheHint : std::uint8_t { none, cache_in_l1, bypass_l1, read_only, streaming, bulk };

/// How the lanes of an atomic that share an address could be served as one, on cards that do that.
enum class Joining : std::uint8_t {
    none,
    by_assembler,  ///< It sees one address for all lanes, and has one of them update it for all.
    by_counting,   ///< Each lane adds one to shared memory, and wants no result.
};

std::string_view name_of(Space space);
std::string_view name_of(Operation operation);  ///< "load", "store", "atom", "red".

/// One warp's execution of one memory instruction: all that the cost model sees of it.
/// A shared address counts from the block's first byte, and a local one from the thread's.
struct WarpAccess {
    Space space = Space::global;  ///< Never generic: that has been resolved.
    Operation operation = Operation::load;
    CacheHint hint = CacheHint::none;
    std::uint8_t width = 0;  ///< Bytes per lane: a power of two up to 32.
    LaneMask lanes;          ///< Never empty.
    Joining joining = Joining::none;
    alignas(32) PerLane<ByteAddress> addresses;  ///< Aligned to `width`; arbitrary in idle lanes.
};

}  // namespace warpcost
