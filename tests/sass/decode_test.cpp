// The expected values are what nvdisasm prints for these words, unless a test says otherwise.

#include <doctest/doctest.h>

#include <string>

#include "sim/sass/kernel.hpp"

namespace warpcost::sass {

TEST_CASE("a load names its scoreboard, and a later instruction waits for it") {
    // LDG.E R25, desc[UR6][R2.64]
    const Instruction load = decode(0x0000000602197981, 0x000ea2000c1e1900, 0, 9);
    CHECK(load.unit == Unit::far_memory);
    CHECK(load.scoreboard == 2);
    CHECK(load.stall == 1);
    CHECK_FALSE(load.is_guarded);

    // IADD3 R8, P1, R6, R9, RZ
    const Instruction sum = decode(0x0000000906087210, 0x004fc80007f3e0ff, 0, 9);
    CHECK(sum.unit == Unit::alu);
    CHECK(sum.awaited == 0b100);
    CHECK(sum.stall == 4);
    CHECK_FALSE(sum.scoreboard.has_value());
}

TEST_CASE("branches give their targets, in both encodings and both directions") {
    const auto bytes_jumped = [](std::uint64_t low, int major) {
        constexpr std::int64_t position = 10000;
        return 16 * (decode(low, 0x000fea0003800000, position, major).target - position - 1);
    };
    CHECK(bytes_jumped(0x0000604000008947, 7) == 0x6040);
    CHECK(bytes_jumped(0xffff9fd000009947, 7) == -0x6030);
    CHECK(bytes_jumped(0x0000006400188947, 9) == 0x6460);
    CHECK(bytes_jumped(0xffffff9800f49947, 9) == -0x6430);
    CHECK(decode(0x0000000607e87947, 0, 0, 9).unit == Unit::detour);  // BRA.DIV
}

TEST_CASE("a guarded call over the jump back of a long loop is a branch") {
    // From ptxas 13.0 for sm_80: the end of a loop of 1,500 multiply-adds. The last two
    // are that call with no guard, and with another target.
    const Instruction out = decode(0x0000001000000944, 0x000fe20003c00000, 1512, 8);
    CHECK(out.unit == Unit::branch);
    CHECK(out.is_guarded);
    CHECK(out.target == 1514);
    CHECK(decode(0xffffa20000007947, 0x000fea000383ffff, 1513, 8).target == 10);
    CHECK(decode(0x0000001000007944, 0x000fe20003c00000, 1512, 8).unit == Unit::call);
    CHECK(decode(0x0000002000000944, 0x000fe20003c00000, 1512, 8).unit == Unit::call);
}

TEST_CASE("what is not a cubin gives no code") {
    CHECK_FALSE(read_kernel("", "k", 9).has_value());
    CHECK_FALSE(read_kernel(std::string(4096, '\x7f'), "k", 9).has_value());
}

}  // namespace warpcost::sass
