#include <doctest/doctest.h>

#include <random>

#include "tests/engine/launches.hpp"

namespace warpcost::engine_test {
namespace {

/// Small enough for the exact simulation to be quick, and with an effort that still samples it.
struct BothWays {
    Totals exact;
    Totals sampled;

    explicit BothWays(const Launch& launch, double effort = 0.02)
        : exact(simulate(launch, h100(), {.exact = true})),
          sampled(simulate(launch, h100(), {.effort = effort})) {}

    bool ran_few_sms() const { return sampled.simulated_share < 0.14; }
    double time_ratio() const { return sampled.timing.time / exact.timing.time; }
    double dram_reads() const {
        return static_cast<double>(total_of(sampled, Operation::load).traffic.dram_read_bytes);
    }
};

}  // namespace

TEST_CASE("a few SMs stand for all in a copy, whose last block is still counted as it is") {
    const BothWays both(formula_launch("if (i < 2000000) out[i] = in[i]", 7813));
    CHECK(both.ran_few_sms());
    CHECK(total_of(both.sampled, Operation::load).requests == 62'500);
    CHECK(both.dram_reads() == doctest::Approx(8e6).epsilon(0.01));
    CHECK(both.time_ratio() == doctest::Approx(1).epsilon(0.05));
}

TEST_CASE("what all blocks read comes from DRAM once, and not once for each few SMs") {
    const BothWays both(formula_launch("out[i] = in[i % 131072]", 8192));
    CHECK(both.ran_few_sms());
    CHECK(both.dram_reads() == doctest::Approx(4 * 131072).epsilon(0.05));
    CHECK(both.time_ratio() == doctest::Approx(1).epsilon(0.05));
}

TEST_CASE("a stencil reads its input once, though the few SMs also read their neighbours' edges") {
    const Launch launch =
        ptx_launch(R"(mov.u32 %r3, %ctaid.y; mov.u32 %r4, %tid.y; mad.lo.u32 %r3, %r3, 8, %r4;
        mov.u32 %r4, %ctaid.x; mad.lo.u32 %r4, %r4, 32, %lane; mad.lo.u32 %r3, %r3, 2048, %r4;
        mad.wide.u32 %rd1, %r3, 4, %in; ld.global.u32 %r5, [%rd1+124]; ld.global.u32 %r6, [%rd1+132];
        add.u32 %r5, %r5, %r6; mad.wide.u32 %rd1, %r3, 4, %out; st.global.u32 [%rd1], %r5;)",
                   {64, 100}, {32, 8});
    const BothWays both(launch);
    CHECK(both.ran_few_sms());
    CHECK(both.dram_reads() == doctest::Approx(4 * 2048 * 800).epsilon(0.025));
}

TEST_CASE("tiles that rows and columns of blocks share come from DRAM once") {
    // As in a matrix product: a block reads 2 KB for its column of the grid, and 2 KB for its row.
    const BothWays both(ptx_launch(R"(mov.u32 %r3, %ctaid.x; mov.u32 %r4, %ctaid.y;
        mad.lo.u32 %r3, %r3, 512, %r2; mad.lo.u32 %r4, %r4, 512, %r2;
        mad.wide.u32 %rd1, %r3, 4, %in; mad.wide.u32 %rd2, %r4, 4, %in;
        ld.global.u32 %r5, [%rd1]; ld.global.u32 %r6, [%rd1+1024];
        ld.global.u32 %r7, [%rd2+131072]; ld.global.u32 %r8, [%rd2+132096];
        mad.lo.u32 %r5, %r5, %r7, %r6; add.u32 %r5, %r5, %r8;
        mov.u32 %r4, %ctaid.y; mad.wide.u32 %rd3, %r4, 65536, %pout;
        setp.lt.u32 %p1, %r2, 32; @%p1 st.global.u32 [%rd3], %r5;)",
                                   {64, 128}, {256}));
    CHECK(both.ran_few_sms());
    CHECK(both.dram_reads() == doctest::Approx(2048 * (64 + 128)).epsilon(0.1));
    CHECK(both.time_ratio() == doctest::Approx(1).epsilon(0.05));
}

TEST_CASE("all SMs run if the time is set by reads that merge" *
          doctest::skip(WARPCOST_IS_SANITIZED)) {
    // It takes 41.9 us on an H100, and 25 on a few SMs.
    const Launch launch = frontend::plan_launches({.value = WARPCOST_SOURCE_DIR
                                                   "/validate/cases/questions/pitfalls.yaml",
                                                   .cases = {"r01_async_cg_straight"}})
                              .at(0)
                              .prepare(h100());
    CHECK(simulate(launch, h100(), {}).timing.time.value / 41.9e-6 ==
          doctest::Approx(1).epsilon(0.25));
}

TEST_CASE("a table that a long wave reads again after it has left L2 comes from DRAM again") {
    Card card = h100();
    card.l2.size = card.l2.size / 64;
    card.l2.slice_size = card.l2.slice_size / 64;
    const Launch launch = ptx_launch(R"(mov.u32 %r3, %i; mov.u32 %r7, 0;
        TOP: rem.u32 %r4, %r3, 200000; mad.wide.u32 %rd1, %r4, 4, %in; ld.global.u32 %r5, [%rd1];
        mad.wide.u32 %rd2, %r3, 4, %out; st.global.u32 [%rd2], %r5;
        add.u32 %r3, %r3, 8448; setp.lt.u32 %p1, %r3, 2000000; @%p1 bra TOP;)",
                                     {132}, {64});
    const Totals sampled = simulate(launch, card, {.effort = 0.03});
    CHECK(static_cast<double>(total_of(sampled, Operation::load).traffic.dram_read_bytes) ==
          doctest::Approx(4 * 2e6).epsilon(0.1));
}

TEST_CASE("four SMs are enough where long blocks keep to themselves") {
    for (unsigned seed = 0; seed < (WARPCOST_IS_SANITIZED ? 1 : 4); ++seed) {
        std::mt19937 random(seed);
        std::string body = fmt::format(R"(.shared .align 4 .b8 tile[32768]; mov.u32 %r3, tile;
            mad.lo.u32 %r3, %lane, {}, %r3; ld.global.u32 %r4, [%pin];)",
                                       4 << random() % 4);
        for (unsigned k = 0; k < 200; ++k) {
            body += random() % 3 == 0 ? "st.shared.u32 [%r3], %r4;" : "mad.lo.u32 %r4, %r4, 3, 1;";
        }
        const BothWays both(ptx_launch(body + "st.global.u32 [%pout], %r4;", {132 * 12}, {256}),
                            1e-3);
        CAPTURE(seed);
        CHECK(both.sampled.simulated_share < 4.5 / 132);
        CHECK(both.time_ratio() == doctest::Approx(1).epsilon(0.03));
    }
}

TEST_CASE("atomics on one word take the time of all SMs' atomics") {
    const BothWays both(ptx_launch("red.global.add.f32 [%out], 0f3F800000;", {3000}, {256}));
    CHECK(both.time_ratio() == doctest::Approx(1).epsilon(0.05));
}

TEST_CASE("a first block that is far longer than the others is not left out") {
    const BothWays both(
        ptx_launch(R"(st.global.u32 [%pout], 0; setp.ne.u32 %p1, %i, 0; @%p1 bra END;
        mov.u32 %r3, 0; mov.u32 %r4, 1;
        TOP: mad.lo.u32 %r4, %r4, %r4, 3; add.u32 %r3, %r3, 1; setp.lt.u32 %p2, %r3, 5000; @%p2 bra TOP;
        st.global.u32 [%in], %r4; END:)",
                   {16000}, {256}));
    CHECK(both.time_ratio() == doctest::Approx(1).epsilon(0.1));
}

TEST_CASE("a fault in the last block is found, though the few SMs do not run it") {
    const Launch launch = ptx_launch(R"(mov.u32 %r3, %ctaid.x; setp.eq.u32 %p1, %r3, 19999;
        st.global.u32 [%pout], 0; @%p1 trap;)",
                                     {20000}, {256});
    CHECK_THROWS_AS(simulate(launch, h100(), {.effort = 0.02}), KernelFault);
}

TEST_CASE("a loop that goes round the stages of a pipeline is sampled") {
    const Launch launch = ptx_launch(R"(.shared .align 4 .b8 tiles[3072];
        mov.u32 %r3, 0; mov.u32 %r4, 0; mov.u32 %r5, tiles; mad.lo.u32 %r5, %lane, 4, %r5;
        TOP: mad.lo.u32 %r6, %r4, 1024, %r5; st.shared.u32 [%r6], 0;
        add.u32 %r4, %r4, 1; setp.eq.u32 %p1, %r4, 3; selp.u32 %r4, 0, %r4, %p1;
        add.u32 %r3, %r3, 1; setp.lt.u32 %p2, %r3, 1000000; @%p2 bra TOP;)",
                                     {1}, {32});
    const Totals totals = simulate(launch, h100(), {.effort = 1e-3});
    CHECK(totals.simulated_share < 0.02);
    CHECK(totals.sites.at(0).requests == 1'000'000);
}

TEST_CASE("blocks whose loops are sampled do the same when they are replayed from a trace") {
    // In the second and the third, blocks step by other strides or stop after other counts.
    for (const char* varied : {"", "mad.lo.u32 %r7, %r8, 128, 128;", "add.u32 %r3, %r8, 300;"}) {
        const Launch launch =
            ptx_launch(fmt::format(R"(mov.u32 %r8, %ctaid.x; mov.u32 %r7, 128; mov.u32 %r3, 300; {}
            mov.u32 %r4, 0; mov.u32 %r5, 0; mov.u64 %rd1, %pin; cvt.u64.u32 %rd2, %r7;
            TOP: ld.global.u32 %r6, [%rd1]; add.u32 %r5, %r5, %r6; add.u64 %rd1, %rd1, %rd2;
            add.u32 %r4, %r4, 1; setp.lt.u32 %p1, %r4, %r3; @%p1 bra TOP;
            st.global.u32 [%pout], %r5;)",
                                   varied),
                       {48}, {32});
        const Card card = arch::find_card("gtx980");
        const Totals replayed = simulate(launch, card, {.effort = 1e-4});
        CAPTURE(varied);
        CHECK(replayed.simulated_share < 0.5);
        CHECK(fingerprint(replayed) ==
              fingerprint(simulate(launch, card, {.effort = 1e-4, .uses_fast_paths = false})));
    }
}

}  // namespace warpcost::engine_test
