#pragma once

#include <array>
#include <vector>

#include "base/address.hpp"

struct CUstream_st;

/// For stream-ordered allocation. A pool keeps no memory back, so it reserves what is in use.
struct CUmemPoolHandle_st {
    std::array<int, 3> reuse_policies{1, 1, 1};
    std::uint64_t release_threshold = 0;
    std::uint64_t most_used = 0;
    std::vector<warpcost::ByteAddress> given_out;
};

namespace warpcost::runtime {

std::uint64_t bytes_in_use(CUmemPoolHandle_st& pool);
void* allocate_from(CUmemPoolHandle_st* handle, std::size_t bytes, CUstream_st* stream);

}  // namespace warpcost::runtime
