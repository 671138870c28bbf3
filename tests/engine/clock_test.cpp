// What must hold of the simulated time, whatever the kernel.

#include <doctest/doctest.h>

#include <functional>
#include <random>

#include "sim/engine/clock_reading.hpp"
#include "sim/engine/sm/lsu_pipe.hpp"
#include "sim/engine/sm/sub_core.hpp"
#include "tests/engine/launches.hpp"

namespace warpcost::engine_test {
namespace {

using namespace sim;

/// A few SMs, and a small L2, so that a short launch has many waves and writes back.
Card little_h100() {
    Card card = h100();
    card.sms = 8;
    card.l2.size = card.l2.slice_size = Bytes(64 << 10);
    card.l2.size = card.l2.size * 4;
    card.l1.misses_in_flight = 64;  // All of them fill a quarter of L2, as on the real card.
    card.dram.peak = card.dram.peak / 16;
    return card;
}

std::vector<std::string> seeded_formulas() {
    std::mt19937 random(17);
    const auto index = [&] {
        return fmt::format("(i * {} + {}) % {}", 1U << random() % 6, random() % 3,
                           1U << (12 + 2 * (random() % 6)));
    };
    std::vector<std::string> formulas(8);
    for (std::string& formula : formulas) {
        const std::string to = index();
        const std::string from = index();
        formula = fmt::format("out[{}] {} in[{}]", to, random() % 2 == 0 ? "=" : "+=", from);
    }
    return formulas;
}

Totals run_on(const Card& card, const std::string& formula) {
    return simulate(formula_launch(formula, 768, card), card, {.exact = true});
}

Cycles cycles_of(const Launch& launch, const Card& card) {
    return (simulate(launch, card, {.exact = true}).timing.time - card.timing.launch_cost) *
           card.clock;
}

}  // namespace

TEST_CASE("no launch takes less than its DRAM traffic at the peak rate, or than any unit is busy") {
    const Card card = little_h100();
    for (const std::string& formula : seeded_formulas()) {
        CAPTURE(formula);
        const Totals totals = run_on(card, formula);
        Bytes moved;
        for (const SiteTotals& site : totals.sites)
            moved += Bytes(site.traffic.dram_read_bytes + site.traffic.dram_write_bytes);
        CHECK(totals.timing.time.value >= (card.timing.launch_cost + moved / card.dram.peak).value);
        const Utilisation& used = totals.timing.utilisation;
        CHECK(std::max({used.dram, used.l2, used.l1, used.sm}) < 1);
    }
}

TEST_CASE("no launch is slower by more than noise on a card with more of anything") {
    const std::vector<std::function<void(Card&)>> gifts{
        [](Card& card) { card.sms *= 2; },
        [](Card& card) { card.l2.size = card.l2.size * 2; },
        [](Card& card) { card.l1.size = card.l1.size * 2; },
        [](Card& card) { card.dram.peak = card.dram.peak * 2; },
        [](Card& card) { card = at_clock(card, card.clock * 2); },
        [](Card& card) { card.l1.misses_in_flight *= 2; },
        [](Card& card) { card.l1.waiting_lookups *= 2; },
        [](Card& card) { card.timing.issue_rate *= 2; }};
    for (const std::string& formula : seeded_formulas()) {
        const Seconds before = run_on(little_h100(), formula).timing.time;
        for (std::size_t gift = 0; gift < gifts.size(); ++gift) {
            CAPTURE(formula);
            CAPTURE(gift);
            Card card = little_h100();
            gifts[gift](card);
            CHECK(run_on(card, formula).timing.time / before < 1.05);
        }
    }
}

TEST_CASE("GDDR is slow to read a sector from each row, but not from each line") {
    const auto sectors_per_second = [](const Card& card, unsigned stride) {
        constexpr Count blocks = 512;
        const Launch launch =
            formula_launch(fmt::format("out[0] = in[i * {}]", stride), blocks, card);
        const Totals totals = simulate(launch, card, {.exact = true});
        return static_cast<double>(blocks * launch.block.volume()) /
               totals.timing.of(Limiter::dram).value;
    };
    // KTT's transposes read 67 million isolated sectors in 41 ms on a GTX 1070.
    CHECK(sectors_per_second(arch::find_card("gtx1070"), 8192) ==
          doctest::Approx(1.6e9).epsilon(0.25));
    // NVIDIA's blog reads one sector of each line about as fast as an Ada card streams.
    const Card ada = arch::find_card("rtx4000-ada");
    CHECK(sectors_per_second(ada, 32) * sector_bytes > 0.6 * ada.dram.peak.value);
}

TEST_CASE("every cycle of a lone warp has a reason, and its load has most of them") {
    const Launch launch = formula_launch("out[i] = in[i]", 1);
    Launch lone = launch;
    lone.block = {32};
    const Totals totals = simulate(lone, h100(), {});
    const LaunchTime& timing = totals.timing;
    const Cycles whole = (timing.time - h100().timing.launch_cost) * h100().clock;
    CHECK(timing.stalls.total() / whole == doctest::Approx(1).epsilon(0.03));
    CHECK(timing.stalls[Stall::long_scoreboard] / whole > 0.9);
    for (const SiteTotals& site : totals.sites)
        CHECK((site.stall_share > 0.9) == (site.operation == Operation::load));
}

TEST_CASE("an SM has no more loads on their way than L1 has room for their lookups") {
    // Each of 32 warps loads 128 lines four times over, 32 loads at once.
    std::string body = "mov.u32 %r3, 0; mov.u32 %r4, 0; and.b64 %rd1, %pin, -128; TOP:";
    for (int k = 0; k < 32; ++k)
        body += fmt::format("ld.global.u32 %r{}, [%rd1+{}];", 10 + k, k / 4 * 4096 + k % 4 * 32);
    for (int k = 0; k < 32; ++k) body += fmt::format("add.u32 %r3, %r3, %r{};", 10 + k);
    body += R"(add.u64 %rd1, %rd1, 32768; add.u32 %r4, %r4, 1; setp.lt.u32 %p1, %r4, 16;
        @%p1 bra TOP; st.global.u32 [%pout], %r3;)";
    Launch launch = ptx_launch(body, {1}, {1024});
    launch.registers = 64;
    Card card = h100();
    card.l1.waiting_lookups = 320;
    // By Little's law. A queue that empties in order waits for its slower reads.
    const Cycles least = card.timing.dram_latency * (32.0 * 128 * 4 / 320);
    CHECK(cycles_of(launch, card) / least > 0.95);
    CHECK(cycles_of(launch, card) / least < 1.7);
    card.l1.waiting_lookups = 0;
    CHECK(cycles_of(launch, card) / least < 0.8);
}

TEST_CASE("an access to shared memory passes the global ones that have not reached the pipe") {
    LsuPipe pipe(2);
    for (const double start : {100, 200, 300, 400}) pipe.add_global(Cycles(start));
    CHECK(pipe.behind_global(Cycles(0)) == Cycles(200));
    CHECK(pipe.behind_global(Cycles(150)) == Cycles(300));
    CHECK(pipe.behind_global(Cycles(350)) == Cycles(400));
    CHECK(pipe.behind_global(Cycles(500)) == Cycles(500));
}

TEST_CASE("the ALU stands still while a load uses the registers, but not for its own operands") {
    Card card = h100();
    card.timing.wide_address = card.timing.register_conflict = Cycles(1);
    card.timing.loaded_register = Cycles(0.25);
    // Ten instructions for the ALU, which takes one every other cycle, and a load of 16 B.
    const RunCost cost({.instructions = 11,
                        .by_pipe = {10},
                        .memory_instructions = 1,
                        .register_conflicts = 3,
                        .alu_conflicts = 3,
                        .wide_addresses = 1,
                        .loaded_registers = 4},
                       card);
    CHECK(cost.work[RunCost::issue] == 11 + 3 + 2);
    CHECK(cost.work[RunCost::alu] == 20 + 2);
}

}  // namespace warpcost::engine_test
