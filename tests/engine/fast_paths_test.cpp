#include <doctest/doctest.h>

#include <random>

#include "tests/engine/launches.hpp"
#include "tests/engine/random_kernel.hpp"

namespace warpcost::engine_test {
namespace {

using namespace sim;

constexpr unsigned random_kernels = WARPCOST_IS_SANITIZED ? 18 : 150;
constexpr std::uint32_t untouched = 0xDEADBEEF;

/// Whole warps along x, warps over several rows, and a last warp that is not full.
Dim3 block_for(unsigned seed) { return std::array{Dim3{64}, Dim3{8, 8}, Dim3{5, 9}}[seed % 3]; }

std::vector<std::uint32_t> table_of(const Launch& launch) {
    std::vector<std::uint32_t> table(RandomKernel::table_words);
    initial_contents(launch.buffers[0], 0, std::as_writable_bytes(std::span(table)));
    return table;
}

void lend(Buffer& buffer, std::vector<std::uint32_t>& words) {
    buffer.size = Bytes(words.size() * sizeof words[0]);
    buffer.contents = HostMemory{std::as_writable_bytes(std::span(words)).data()};
}

/// A loop of accesses to shared memory and to rows of global memory, at random strides and offsets.
std::string random_tile_walk(unsigned seed) {
    std::mt19937 random(seed);
    std::string body = fmt::format(
        ".shared .align 16 .b8 tile[16384]; mov.u32 %r3, tile; mov.u32 %r4, %tid.x; mov.u32 %r9, 0;"
        "mad.lo.u32 %r5, %r4, {}, %r3; mad.lo.u32 %r6, %lane, {}, %r3;"
        "mad.wide.u32 %rd1, %i, {}, %in; mov.u32 %r8, 0;\nTURN:\n",
        4 * (random() % 34), 4 * (random() % 34), 32 * (1 + random() % 9));
    for (unsigned k = 0; k < 12; ++k) {
        const unsigned address = 5 + random() % 2;
        const unsigned offset = 4 * (random() % 64);
        const std::array choices{
            fmt::format("st.shared.u32 [%r{}+{}], %r8;", address, offset),
            fmt::format("ld.shared.u32 %r7, [%r{}+{}]; add.u32 %r8, %r8, %r7;", address, offset),
            fmt::format("ld.global.u32 %r7, [%rd1+{}]; add.u32 %r8, %r8, %r7;", offset % 40)};
        body += choices[random() % choices.size()] + "\n";
    }
    return body +
           "add.u32 %r5, %r5, 36; add.u64 %rd1, %rd1, 4; add.u32 %r9, %r9, 1;"
           "setp.lt.u32 %p1, %r9, 6; @%p1 bra TURN; st.global.u32 [%pout], %r8;";
}

}  // namespace

TEST_CASE("affine registers, guards and shared register slots compute what one plain thread does") {
    for (unsigned seed = 0; seed < random_kernels; ++seed) {
        const RandomKernel kernel(seed);
        Launch launch = ptx_launch(kernel.ptx(), {5}, block_for(seed));
        std::vector<std::uint32_t> table = table_of(launch);
        std::vector<std::uint32_t> out(5 * launch.block.volume(), untouched);
        lend(launch.buffers[0], table);
        lend(launch.buffers[1], out);
        execute(launch, {.threads = 2});

        std::vector<std::uint32_t> expected;
        for (std::uint32_t number = 0; number < out.size(); ++number) {
            const RandomKernel::Thread thread = kernel.run(number, table);
            expected.push_back(thread.returned ? untouched : thread.values[0]);
        }
        CAPTURE(seed);
        REQUIRE(out == expected);
    }
}

TEST_CASE("evaluating only what steers makes every access that plain threads make") {
    for (unsigned seed = 0; seed < random_kernels; ++seed) {
        const RandomKernel kernel(seed);
        const Launch launch = ptx_launch(kernel.ptx(), {5}, block_for(seed));
        const std::vector<std::uint32_t> table = table_of(launch);
        Count loads = 0;
        Count stores = 0;
        for (std::uint32_t number = 0; number < 5 * launch.block.volume(); ++number) {
            const RandomKernel::Thread thread = kernel.run(number, table);
            loads += thread.loads;
            stores += thread.returned ? 0 : 1;
        }
        const Totals totals = simulate(launch, h100(), {.exact = true});
        CAPTURE(seed);
        REQUIRE(total_of(totals, Operation::load).cost.requested_bytes == 4 * loads);
        REQUIRE(total_of(totals, Operation::store).cost.requested_bytes == 4 * stores);
    }
}

TEST_CASE("remembered patterns cost what coalescing every request costs") {
    for (const char* name : {"8800gt", "c1060", "c2050", "k40", "gtx980", "h100"}) {
        const Card card = arch::find_card(name);
        for (unsigned seed = 0; seed < random_kernels / 6; ++seed) {
            const Launch launch = ptx_launch(RandomKernel(seed).ptx(), {40}, block_for(seed));
            CAPTURE(name);
            CAPTURE(seed);
            REQUIRE(fingerprint(simulate(launch, card, {.exact = true})) ==
                    fingerprint(simulate(launch, card, plain_way())));
        }
    }
}

TEST_CASE("remembered bundles and footprints cost what every request costs, on any threads") {
    for (unsigned seed = 0; seed < random_kernels / 10; ++seed) {
        const Launch launch = ptx_launch(random_tile_walk(seed), {400}, block_for(seed));
        const std::string plain = fingerprint(simulate(launch, h100(), plain_way()));
        CAPTURE(seed);
        REQUIRE(fingerprint(simulate(launch, h100(), {.exact = true})) == plain);
        REQUIRE(fingerprint(simulate(launch, h100(), {.exact = true, .threads = 3})) == plain);
    }
}

TEST_CASE("requests that are rewritten cost the same whether they are remembered or not") {
    AccessRewrite rewrite;
    for (std::uint32_t instruction = 0; instruction < 1000; ++instruction) {
        if (instruction % 4 == 3) continue;
        rewrite.add(
            instruction, [kind = instruction % 4](Count, unsigned warp, WarpAccess& access) {
                if (kind == 0) access.lanes = LaneMask::lowest(access.lanes.count());
                for (const unsigned lane : access.lanes)
                    access.addresses[lane].value += 4 * (kind == 1 ? lane * warp : lane / 5);
            });
    }
    for (unsigned seed = 0; seed < random_kernels / 10; ++seed) {
        const Launch launch = ptx_launch(random_tile_walk(seed), {100}, {64});
        CAPTURE(seed);
        REQUIRE(
            fingerprint(simulate(launch, h100(), {.exact = true, .rewrite = rewrite})) ==
            fingerprint(simulate(launch, h100(),
                                 {.exact = true, .rewrite = rewrite, .uses_fast_paths = false})));
    }
}

TEST_CASE("threads never change a result") {
    for (unsigned seed = 0; seed < (WARPCOST_IS_SANITIZED ? 2 : 6); ++seed) {
        const Launch launch = ptx_launch(RandomKernel(seed).ptx(),
                                         {WARPCOST_IS_SANITIZED ? 600 : 5000}, block_for(seed));
        const double effort = seed % 2 == 0 ? 1 : 1e-4;
        CAPTURE(seed);
        REQUIRE(fingerprint(simulate(launch, h100(), {.effort = effort})) ==
                fingerprint(simulate(launch, h100(), {.threads = 3, .effort = effort})));
    }
}

}  // namespace warpcost::engine_test
