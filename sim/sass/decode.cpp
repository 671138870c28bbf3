// NVIDIA does not document this encoding. The control bits are as in Jia et al., "Dissecting the
// NVIDIA Volta GPU Architecture via Microbenchmarking" (2018); the opcodes are those that nvdisasm
// shows for cc 7.5, 9.0 and 12.0.

#include <algorithm>
#include <array>

#include "sim/sass/kernel.hpp"

namespace warpcost::sass {
namespace {

struct Opcodes {
    unsigned first;
    unsigned last;
    Unit unit;
};

/// The first match holds.
constexpr auto opcode_units = std::to_array<Opcodes>({
    {0x020, 0x023, Unit::fma},          // FMUL, FADD, FFMA
    {0x024, 0x027, Unit::multiply},     // IMAD, IDP
    {0x028, 0x02B, Unit::fp64},         // DMUL, DADD, DSETP, DFMA
    {0x030, 0x034, Unit::half},         // HADD2 to HSETP2
    {0x035, 0x036, Unit::fma},          // HFMA2.MMA, VIADD
    {0x037, 0x037, Unit::tensor},       // IMMA
    {0x03B, 0x03B, Unit::near_memory},  // LDSM
    {0x03C, 0x03D, Unit::tensor},       // HMMA, BMMA
    {0x03F, 0x03F, Unit::tensor},       // DMMA
    {0x000, 0x07F, Unit::alu},         {0x080, 0x0FF, Unit::uniform},
    {0x100, 0x113, Unit::special},      // FLO, FCHK, conversions, MUFU, POPC
    {0x119, 0x119, Unit::near_memory},  // S2R
    {0x11A, 0x11A, Unit::order},        // DEPBAR
    {0x11D, 0x11D, Unit::order},        // BAR
    {0x143, 0x144, Unit::call},        {0x147, 0x147, Unit::branch},
    {0x149, 0x14A, Unit::leave},        // BRX, JMP
    {0x14D, 0x14D, Unit::leave},        // EXIT
    {0x150, 0x150, Unit::leave},        // RET
    {0x160, 0x16F, Unit::far_memory},   // textures
    {0x182, 0x182, Unit::near_memory},  // LDC
    {0x184, 0x184, Unit::near_memory},  // LDS
    {0x188, 0x189, Unit::near_memory},  // STS, SHFL
    {0x18C, 0x18D, Unit::near_memory},  // ATOMS
    {0x180, 0x18E, Unit::far_memory},   // LD, LDG, LDL, ST, STG, STL, ATOM, RED
    {0x192, 0x192, Unit::order},        // MEMBAR
    {0x194, 0x19F, Unit::far_memory},   // surfaces
    {0x1A1, 0x1A1, Unit::near_memory},  // MATCH
    {0x1A2, 0x1A9, Unit::far_memory},   // ATOMG, REDG
    {0x1AC, 0x1AC, Unit::near_memory},  // LDCU
    {0x1AE, 0x1AE, Unit::far_memory},   // LDGSTS
    {0x1AF, 0x1AF, Unit::order},        // LDGDEPBAR
    {0x1C3, 0x1C4, Unit::near_memory},  // S2UR, REDUX
});

constexpr unsigned bits_of(std::uint64_t word, unsigned first, unsigned count) {
    return word >> first & ((1U << count) - 1);
}

/// In instructions, from the one that follows.
std::int64_t distance_of_jump(std::uint64_t low, int major) {
    constexpr std::int64_t words_per_instruction = 4;
    const std::int64_t upper = static_cast<std::int64_t>(low) >> 34;
    return (major >= 9 ? upper * 256 + bits_of(low, 16, 8) : upper) / words_per_instruction;
}

}  // namespace

Instruction decode(std::uint64_t low, std::uint64_t high, std::int64_t position, int major) {
    constexpr unsigned always = 7;
    const unsigned opcode = bits_of(low, 0, 9);
    const auto* const known = std::ranges::find_if(opcode_units, [&](const Opcodes& range) {
        return range.first <= opcode && opcode <= range.last;
    });
    Instruction instruction{.unit = known == opcode_units.end() ? Unit::other : known->unit,
                            .is_guarded = bits_of(low, 12, 4) != always,
                            .is_local = opcode == 0x183 || opcode == 0x187,
                            .stall = static_cast<std::uint8_t>(bits_of(high, 41, 4)),
                            .awaited = static_cast<std::uint8_t>(bits_of(high, 52, 6))};
    if (const unsigned scoreboard = bits_of(high, 46, 3); scoreboard < scoreboard_count)
        instruction.scoreboard = scoreboard;
    if (instruction.unit == Unit::branch || instruction.unit == Unit::call)
        instruction.target = position + 1 + distance_of_jump(low, major);
    // Some versions leave a long loop by calling the instruction after its jump back.
    if (instruction.unit == Unit::call && instruction.is_guarded &&
        instruction.target == position + 2)
        instruction.unit = Unit::branch;
    constexpr unsigned if_diverged = 2;
    if (instruction.unit == Unit::branch && bits_of(low, 32, 2) == if_diverged)
        instruction.unit = Unit::detour;
    return instruction;
}

}  // namespace warpcost::sass
