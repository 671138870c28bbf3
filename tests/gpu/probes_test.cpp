#include "gpu/probes.hpp"

#include <doctest/doctest.h>

using namespace warpcost;

TEST_CASE("probes scale with the SM count and with L2") {
    const std::string cases = "{grid: !sms 1056, block: 256, bits: !l2_bits 20}";
    CHECK(gpu::scale_probes(cases, {.sms = 132, .l2 = Bytes(60 << 20)}) ==
          "{grid: 1056, block: 256, bits: 20}");
    CHECK(gpu::scale_probes(cases, {.sms = 40, .l2 = Bytes(4 << 20)}) ==
          "{grid: 320, block: 256, bits: 16}");
}
