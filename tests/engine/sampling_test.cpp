#include <doctest/doctest.h>

#include "tests/engine/launches.hpp"

namespace warpcost::engine_test {
namespace {

using namespace sim;

double ratio(Count a, Count b) { return static_cast<double>(a) / static_cast<double>(b); }

/// Each thread loads `iterations` words, a whole grid apart.
std::string summing_loop(const std::string& iterations) {
    return iterations + R"(mov.u32 %r4, 0; mov.u32 %r5, 0; mov.u64 %rd1, %pin;
        TOP: ld.global.u32 %r6, [%rd1]; add.u32 %r5, %r5, %r6; add.u64 %rd1, %rd1, 1024;
        add.u32 %r4, %r4, 1; setp.lt.u32 %p1, %r4, %r3; @%p1 bra TOP; st.global.u32 [%pout], %r5;)";
}

}  // namespace

TEST_CASE("a launch of a billion warps is sampled, and its even counts stay exact" *
          doctest::test_suite("full_size")) {
    constexpr Count blocks = 125'000'001;
    const Totals totals =
        simulate(formula_launch("out[i] = in[i]", blocks), h100(), {.threads = 2});
    CHECK_FALSE(totals.exact);
    CHECK(totals.simulated_share < 0.01);
    const SiteTotals loads = total_of(totals, Operation::load);
    CHECK(loads.requests == 8 * blocks);
    CHECK(loads.traffic.dram_read_bytes == 1024 * blocks);
    CHECK(ratio(total_of(totals, Operation::store).traffic.dram_write_bytes, 1024 * blocks) ==
          doctest::Approx(1).epsilon(0.02));
}

TEST_CASE("one block with a very long loop is sampled, and makes every iteration") {
    constexpr Count iterations = 50'000'003;
    const Totals totals =
        simulate(ptx_launch(summing_loop(fmt::format("mov.u32 %r3, {};", iterations)), {1}, {256}),
                 h100(), {.effort = 0.05});
    CHECK(totals.simulated_share < 0.01);
    CHECK(total_of(totals, Operation::load).requests == 8 * iterations);
    CHECK(total_of(totals, Operation::store).requests == 8);
    CHECK(totals.extents[0].end == 1024 * iterations);
}

TEST_CASE("intervals of a loop that walks along lines fetch no more than the whole loop would") {
    constexpr Count iterations = 1 << 16;
    const Launch launch =
        ptx_launch(fmt::format(R"(mad.wide.u32 %rd1, %i, {}, %in; mov.u32 %r4, 0; mov.u32 %r5, 0;
        TOP: ld.global.u32 %r6, [%rd1]; add.u32 %r5, %r5, %r6; add.u64 %rd1, %rd1, 4;
        add.u32 %r4, %r4, 1; setp.lt.u32 %p1, %r4, {}; @%p1 bra TOP; st.global.u32 [%pout], %r5;)",
                               4 * iterations, iterations),
                   {1}, {64});
    const Totals totals = simulate(launch, h100(), {.effort = 1e-4});
    CHECK_FALSE(totals.exact);
    CHECK(ratio(total_of(totals, Operation::load).traffic.dram_read_bytes, 64 * 4 * iterations) ==
          doctest::Approx(1).epsilon(0.01));
}

TEST_CASE("lanes that make different numbers of iterations all make their own") {
    const Launch launch =
        ptx_launch(summing_loop("mad.lo.u32 %r3, %lane, 1000, 70000;"), {1}, {32});
    const Totals totals = simulate(launch, h100(), {.effort = 1e-4});
    CHECK_FALSE(totals.exact);
    CHECK(total_of(totals, Operation::load).cost.requested_bytes ==
          4 * (32 * 70000 + 1000 * (31 * 32 / 2)));
}

TEST_CASE("a loop that carries more than counters is not skipped") {
    const Launch launch = ptx_launch(R"(mov.u32 %r3, 0; mov.u32 %r4, 0;
        TOP: setp.lt.u32 %p1, %r4, 1000; @%p1 st.global.u32 [%pout], 0; @%p1 add.u32 %r4, %r4, 1;
        add.u32 %r3, %r3, 1; setp.lt.u32 %p2, %r3, 100000; @%p2 bra TOP;)",
                                     {1}, {32});
    CHECK(total_of(simulate(launch, h100(), {.effort = 1e-6}), Operation::store).requests == 1000);
}

TEST_CASE("blocks that exit early are represented") {
    constexpr Count working_warps = 3'000'000;
    const Totals totals = simulate(
        formula_launch(fmt::format("if (i < {}) out[i] = in[i]", 32 * working_warps), 1'000'000),
        h100(), {.effort = 0.1});
    CHECK_FALSE(totals.exact);
    CHECK(ratio(total_of(totals, Operation::load).requests, working_warps) ==
          doctest::Approx(1).epsilon(0.02));
}

TEST_CASE("a triangular loop is represented") {
    constexpr Count blocks = 200'000;
    const Launch launch = ptx_launch(
        summing_loop("mov.u32 %r3, %ctaid.x; div.u32 %r3, %r3, 10000; add.u32 %r3, %r3, 1;"),
        {blocks}, {64});
    const Totals totals = simulate(launch, h100(), {.effort = 0.05});
    CHECK_FALSE(totals.exact);
    CHECK(ratio(total_of(totals, Operation::load).requests, 2 * 10000 * (20 * 21 / 2)) ==
          doctest::Approx(1).epsilon(0.02));
}

TEST_CASE("data that is reused far apart hits in L2 only if it fits there" *
          doctest::test_suite("full_size")) {
    const auto dram_share = [](Count table_words) {
        constexpr Count blocks = 4'000'000;
        const Totals totals = simulate(
            formula_launch(fmt::format("in[i % {}]", table_words), blocks), h100(), {.threads = 2});
        return ratio(total_of(totals, Operation::load).traffic.dram_read_bytes, 1024 * blocks);
    };
    CHECK(dram_share(Count{4} << 20) < 0.01);
    CHECK(dram_share(Count{64} << 20) > 0.99);
}

TEST_CASE("a launch whose blocks steer each other is not sampled") {
    const Launch launch = ptx_launch(
        "atom.global.add.u32 %r3, [%in], 1; mad.wide.u32 %rd1, %r3, 4, %out; st.global.u32 [%rd1], "
        "0;",
        {10000}, {32});
    CHECK(simulate(launch, h100(), {.effort = 1e-6}).exact);
}

TEST_CASE("a loop that reads a thread's index again, and passes it on, is sampled") {
    const Launch launch = ptx_launch(R"(mov.u32 %r3, 0; mov.u32 %r4, %tid.x;
        TOP: mad.wide.u32 %rd1, %r4, 4, %out; st.global.u32 [%rd1], 0;
        setp.ge.u32 %p1, %r4, 16; @%p1 bra NEXT;
        mov.u32 %r5, %tid.x; mov.u32 %r4, %r5;
        INNER: mad.wide.u32 %rd2, %r5, 4, %out; st.global.u32 [%rd2], 0;
        add.u32 %r5, %r5, 16; setp.lt.u32 %p3, %r5, 32; @%p3 bra INNER;
        NEXT: add.u32 %r3, %r3, 1; setp.lt.u32 %p2, %r3, 1000000; @%p2 bra TOP;)",
                                     {1}, {32});
    const Totals totals = simulate(launch, h100(), {.effort = 1e-3});
    CHECK(totals.simulated_share < 0.1);
    CHECK(total_of(totals, Operation::store).requests == 3'000'000);
}

TEST_CASE("so is one that passes the index on through several copies, but not one that swaps two") {
    const auto totals_with = [](const std::string& copies) {
        return simulate(ptx_launch(R"(mov.u32 %r3, 0; mov.u32 %r4, %tid.x; mov.u32 %r7, 0;
            TOP: mad.wide.u32 %rd1, %r4, 4, %out; st.global.u32 [%rd1], 0;
            setp.ge.u32 %p1, %lane, 16; @%p1 bra NEXT;)" +
                                       copies + R"(
            NEXT: add.u32 %r3, %r3, 1; setp.lt.u32 %p2, %r3, 100000; @%p2 bra TOP;)",
                                   {1}, {32}),
                        h100(), {.effort = 1e-4});
    };
    CHECK_FALSE(totals_with("mov.u32 %r5, %tid.x; mov.u32 %r6, %r5; mov.u32 %r4, %r6;").exact);
    CHECK(totals_with("mov.u32 %r5, %r4; mov.u32 %r4, %r7; mov.u32 %r7, %r5;").exact);
}

}  // namespace warpcost::engine_test
