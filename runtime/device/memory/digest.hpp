#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace warpcost::runtime {

/// XXH3-128 of every byte. Bytes with the same digest are taken to be the same.
using Digest = std::array<std::uint64_t, 2>;

Digest digest_of(std::span<const std::byte> bytes);

}  // namespace warpcost::runtime
