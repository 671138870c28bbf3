#include <doctest/doctest.h>

#include <random>

#include "tests/engine/launches.hpp"

namespace warpcost::engine_test {
namespace {

constexpr double effort = 0.02;

/// Too few SMs for a scale model, so that only a steady state can make a sample.
Card sixteen_sms() {
    Card card = h100();
    card.sms = 16;
    return card;
}

/// A wave whose loop loads %r6 from somewhere that the random %r5 picks. Each number is made from
/// the one before, so no iteration can be skipped. %r3 counts them, and `after` follows the loop.
Launch long_wave(const std::string& load, unsigned iterations, const std::string& after = "") {
    return ptx_launch(fmt::format(R"(mov.u32 %r3, 0; mov.u32 %r4, %i; mov.u32 %r7, 0;
        TOP: mad.lo.u32 %r4, %r4, 1664525, 1013904223; shr.u32 %r5, %r4, 12; {}
        mad.lo.u32 %r7, %r7, 3, %r6;
        add.u32 %r3, %r3, 1; setp.lt.u32 %p1, %r3, {}; @%p1 bra TOP; {}
        st.global.u32 [%pout], %r7;)",
                                  load, iterations, after),
                      {32}, {32});
}

Launch gathering_wave(unsigned iterations, unsigned sums, unsigned table_words,
                      const std::string& after = "") {
    std::string load = fmt::format(
        "and.b32 %r5, %r5, {}; mad.wide.u32 %rd1, %r5, 4, %in; ld.global.u32 %r6, [%rd1];",
        table_words - 1);
    for (unsigned k = 1; k < sums; ++k) load += "mad.lo.u32 %r7, %r7, 3, %r6;";
    return long_wave(load, iterations, after);
}

}  // namespace

TEST_CASE("a long wave ends once it is steady, with the time and the counts of the whole") {
    for (unsigned seed = 0; seed < (WARPCOST_IS_SANITIZED ? 1 : 5); ++seed) {
        std::mt19937 random(seed);
        const unsigned iterations = 12000 + random() % 4000;
        const unsigned sums = 1 + random() % 12;
        const Launch launch = gathering_wave(iterations, sums, 32U << random() % 4);
        const Totals exact = simulate(launch, sixteen_sms(), {.exact = true});
        const Totals sampled = simulate(launch, sixteen_sms(), {.effort = effort});
        CAPTURE(seed);
        CHECK(sampled.simulated_share < 0.5);
        CHECK(sampled.timing.time / exact.timing.time == doctest::Approx(1).epsilon(0.015));
        CHECK(total_of(sampled, Operation::load).requests == 32 * Count{iterations});
        // The stores come after the simulation has ended.
        const SiteTotals stores = total_of(sampled, Operation::store);
        CHECK(stores.requests == 32);
        CHECK(stores.traffic.l2_write_sectors == 128);
    }
}

TEST_CASE("a wave is not ended early if a second loop does something else") {
    const Launch launch = gathering_wave(6000, 1, 32, R"(mov.u32 %r3, 0;
        SECOND: mad.lo.u32 %r4, %r4, 1664525, 1013904223; shr.u32 %r5, %r4, 24;
        mad.wide.u32 %rd1, %r5, 128, %out; st.global.u32 [%rd1], %r7;
        add.u32 %r3, %r3, 1; setp.lt.u32 %p1, %r3, 600; @%p1 bra SECOND;)");
    CHECK(simulate(launch, sixteen_sms(), {.effort = effort}).exact);
}

TEST_CASE("a wave is not ended early if its table grows or shrinks on the way") {
    for (const char* is_large : {"setp.ge.u32 %p2, %r3, 4000;", "setp.lt.u32 %p2, %r3, 4000;"}) {
        const Launch launch =
            long_wave(fmt::format(R"({} selp.u32 %r8, 524287, 8191, %p2; and.b32 %r5, %r5, %r8;
                           mad.wide.u32 %rd1, %r5, 4, %in; ld.global.u32 %r6, [%rd1];)",
                                  is_large),
                      8000);
        CAPTURE(std::string(is_large));
        CHECK(simulate(launch, sixteen_sms(), {.effort = effort}).exact);
    }
}

TEST_CASE("a wave is ended early only if its bank conflicts stay the same") {
    const auto with_conflicts_from = [](unsigned iteration) {
        const std::string body = fmt::format(R"(.shared .align 4 .b8 tile[4096]; mov.u32 %r8, tile;
            setp.lt.u32 %p2, %r3, {}; selp.u32 %r9, 4, 128, %p2;
            shfl.sync.idx.b32 %r5, %r5, 0, 31, -1;
            mad.lo.u32 %r5, %lane, %r9, %r5; and.b32 %r5, %r5, 4092;
            add.u32 %r5, %r5, %r8; ld.shared.u32 %r6, [%r5];)",
                                             iteration);
        return simulate(long_wave(body, 16000), sixteen_sms(), {.effort = effort});
    };
    CHECK_FALSE(with_conflicts_from(0).exact);
    CHECK(with_conflicts_from(12000).exact);
}

TEST_CASE("blocks that compete for their SM end when they would in the whole launch") {
    Launch launch = gathering_wave(4000, 2, 4096);
    launch.grid = {128};
    launch.block = {64};
    const Totals sampled = simulate(launch, sixteen_sms(), {.effort = 0.2});
    CHECK(sampled.simulated_share < 0.5);
    CHECK(sampled.timing.time / simulate(launch, sixteen_sms(), {.exact = true}).timing.time ==
          doctest::Approx(1).epsilon(0.03));
}

TEST_CASE("a load after the loop has its traffic") {
    const Launch launch = gathering_wave(12000, 1, 32, R"(ld.global.u32 %r6, [%pin+65536];
        add.u32 %r7, %r7, %r6;)");
    // The table's line, and a line for each warp.
    CHECK(total_of(simulate(launch, sixteen_sms(), {.effort = effort}), Operation::load)
              .traffic.dram_read_bytes == 128 + 32 * 128);
}

TEST_CASE("threads do not move the steady state") {
    const Launch launch = gathering_wave(12000, 1, 64);
    const Totals alone = simulate(launch, sixteen_sms(), {.effort = effort});
    CHECK_FALSE(alone.exact);
    CHECK(fingerprint(alone) ==
          fingerprint(simulate(launch, sixteen_sms(), {.threads = 3, .effort = effort})));
}

TEST_CASE("a simulation gives up beyond the work that it was allowed") {
    const Launch launch = gathering_wave(2000, 1, 64);
    const double work = simulate(launch, sixteen_sms(), {.exact = true}).work;
    CHECK_NOTHROW(simulate(launch, sixteen_sms(), {.exact = true, .most_work = work}));
    CHECK_THROWS_AS(simulate(launch, sixteen_sms(), {.exact = true, .most_work = work / 2}),
                    TooMuchWork);
}

}  // namespace warpcost::engine_test
