#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// The machine code that ptxas makes for cc 7.0 and later, as far as it decides time: which unit
/// takes each instruction, and what it waits for. Nothing here is ever executed.
namespace warpcost::sass {

enum class Unit : std::uint8_t {
    alu,
    fma,
    multiply,  ///< Of integers, which half of the FMA lanes can do.
    half,
    fp64,
    special,
    tensor,
    uniform,      ///< Computed once for the warp.
    near_memory,  ///< Shared and constant memory, shuffles and special registers.
    far_memory,   ///< Whatever goes through L1.
    order,        ///< Barriers, fences, and the groups of asynchronous copies.
    branch,
    detour,  ///< To a routine at the end, which is for warps that have diverged.
    call,
    leave,  ///< An exit, a return, or a jump to a computed place.
    other,
};

/// A warp has six. Each counts results that are on their way, and a wait lasts until it is zero.
inline constexpr unsigned scoreboard_count = 6;

struct Instruction {
    Unit unit = Unit::other;
    bool is_guarded = false;
    bool is_local = false;     ///< LDL or STL.
    std::uint8_t stall = 0;    ///< Cycles until the warp's next instruction may issue.
    std::uint8_t awaited = 0;  ///< A mask of the scoreboards that it waits for.
    std::optional<std::uint8_t> scoreboard;  ///< That counts its result.
    std::int64_t target = 0;  ///< Of a branch, a detour or a call: a position in the code.
    int ptx_line = 0;
};

struct Kernel {
    std::vector<Instruction> code;  ///< With the routines that it calls, at the end.
};

/// `position` is its own, and `major` is that of the compute capability it was made for.
Instruction decode(std::uint64_t low, std::uint64_t high, std::int64_t position, int major);

/// From the output of `ptxas -lineinfo`. Nothing if that has no such kernel, or cannot be read.
std::optional<Kernel> read_kernel(std::string_view cubin, std::string_view entry, int major);

}  // namespace warpcost::sass
