#pragma once

#include <string>

namespace warpcost::validate {

/// A kernel `k(marks, out)` for blocks of one warp, whose lanes branch, loop, take locks, exit and
/// meet at random. CUDA defines its result, except for which lane wins a store to one address and
/// the order of atomics on one.
///
/// Each lane ends with a number n below `mark_bytes`. It loads the byte marks[n], which must be 0,
/// and adds n (2 lane + 1) to out[0]. out[1] is a lock, and must start as 0.
struct DivergentProgram {
    static constexpr unsigned mark_bytes = 1U << 16;

    std::string name;
    std::string ptx;
    unsigned threads = 0;
};

/// A seed gives the same program on every platform, so that a GPU's answers can be kept.
DivergentProgram divergent_program(unsigned seed);

}  // namespace warpcost::validate
