#include <doctest/doctest.h>

#include <random>

#include "tests/engine/launches.hpp"

namespace warpcost::engine_test {
namespace {

constexpr double effort = 0.02;

/// A wave of gathers from a small table. Each index is made from the one before, so no iteration
/// can be skipped. `after` follows the loop.
Launch gathering_wave(unsigned iterations, unsigned sums, unsigned table_words,
                      const std::string& after = "") {
    std::string body = fmt::format(R"(mov.u32 %r3, 0; mov.u32 %r4, %i; mov.u32 %r7, 0;
        TOP: mad.lo.u32 %r4, %r4, 1664525, 1013904223; shr.u32 %r5, %r4, 12; and.b32 %r5, %r5, {};
        mad.wide.u32 %rd1, %r5, 4, %in; ld.global.u32 %r6, [%rd1];)",
                                   table_words - 1);
    for (unsigned k = 0; k < sums; ++k) body += "mad.lo.u32 %r7, %r7, 3, %r6;";
    body += fmt::format(R"(add.u32 %r3, %r3, 1; setp.lt.u32 %p1, %r3, {}; @%p1 bra TOP; {}
        st.global.u32 [%pout], %r7;)",
                        iterations, after);
    return ptx_launch(body, {32}, {32});
}

}  // namespace

TEST_CASE("a long wave ends once it is steady, with the time and the counts of the whole") {
    for (unsigned seed = 0; seed < (WARPCOST_IS_SANITIZED ? 1 : 5); ++seed) {
        std::mt19937 random(seed);
        const unsigned iterations = 12000 + random() % 4000;
        const unsigned sums = 1 + random() % 12;
        const Launch launch = gathering_wave(iterations, sums, 32U << random() % 4);
        const Totals exact = simulate(launch, h100(), {.exact = true});
        const Totals sampled = simulate(launch, h100(), {.effort = effort});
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
    CHECK(simulate(launch, h100(), {.effort = effort}).exact);
}

TEST_CASE("threads do not move the steady state") {
    const Launch launch = gathering_wave(12000, 1, 64);
    const Totals alone = simulate(launch, h100(), {.effort = effort});
    CHECK_FALSE(alone.exact);
    CHECK(fingerprint(alone) ==
          fingerprint(simulate(launch, h100(), {.threads = 3, .effort = effort})));
}

TEST_CASE("a simulation gives up beyond the work that it was allowed") {
    const Launch launch = gathering_wave(2000, 1, 64);
    const double work = simulate(launch, h100(), {.exact = true}).work;
    CHECK_NOTHROW(simulate(launch, h100(), {.exact = true, .most_work = work}));
    CHECK_THROWS_AS(simulate(launch, h100(), {.exact = true, .most_work = work / 2}), TooMuchWork);
}

}  // namespace warpcost::engine_test
