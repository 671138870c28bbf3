#include <fmt/core.h>

#include "sim/program/program.hpp"
#include "tests/frontend/computed.hpp"
#include "tests/frontend/launches.hpp"

namespace warpcost::testing {
namespace {

using namespace frontend;

/// Each thread stores `v` to its word of `out`. `own` is its word of the shared `s`, `other` the
/// same word in the next block of the cluster, and `far` that block's barrier `gate`.
Input cluster_kernel(const std::string& body, const std::string& grid = "4",
                     const std::string& cluster = "2") {
    return {.kind = Input::Kind::text,
            .value = R"(.version 8.3
.target sm_90
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out) {
.reg .b32 t, b, y, v, w, rank, next, own, other, far; .reg .b64 from, to; .reg .pred p, done;
.shared .align 16 .b32 s[256]; .shared .b64 gate;
ld.param.u64 from, [in]; ld.param.u64 to, [out];
mov.u32 t, %tid.x; mov.u32 b, %ctaid.x; mov.u32 y, %ctaid.y; mov.u32 w, %nctaid.x; mad.lo.u32 b, y, w, b;
mad.lo.u32 w, b, 32, t; mad.wide.u32 to, w, 4, to;
mov.u32 rank, %cluster_ctarank; mov.u32 w, %cluster_nctarank; add.u32 next, rank, 1; rem.u32 next, next, w;
mov.u32 own, s; mad.lo.u32 own, t, 4, own; mapa.shared::cluster.u32 other, own, next;
mov.u32 far, gate; mapa.shared::cluster.u32 far, far, next;
st.shared.u32 [own], b; setp.eq.u32 p, t, 0;
@p mbarrier.init.shared.b64 [gate], 1; @p mbarrier.arrive.expect_tx.shared.b64 _, [gate], 128;
barrier.cluster.arrive; barrier.cluster.wait;
)" + body + "\nst.global.u32 [to], v; barrier.cluster.arrive; barrier.cluster.wait; ret;\n}",
            .grid = grid,
            .block = "32",
            .cluster = cluster};
}

constexpr auto* awaited =
    "W: mbarrier.try_wait.parity.shared.b64 done, [gate], 0; @!done bra W; ld.shared.u32 v, [own];";

/// The first block of each cluster fetches 128 B for both.
const std::string multicast = std::string(R"(setp.eq.and.u32 p, rank, 0, p;
@p cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [s], [from], 128, [gate], 3;
)") + awaited;

/// Checks what the last thread of each block stores, in PTX and in SASS.
void check_blocks(Input input, const std::vector<std::uint32_t>& expected) {
    input.arguments = {"0={type: u32, count: 32}",
                       fmt::format("1={{type: u32, count: {}}}", 32 * expected.size())};
    const sim::Launch launch = launch_of(input);
    if (launch.machine_code)
        CHECK(sim::compile_program(launch, sim::Evaluation::steering).why_not_lifted == "");
    const std::string out = launch.buffers.at(1).name;
    for (const bool runs_sass : {false, true}) {
        CAPTURE(runs_sass);
        WordsByBuffer after =
            computed(launch,
                     {{launch.buffers.at(0).name, std::vector<std::uint32_t>(32, 77)},
                      {out, std::vector<std::uint32_t>(32 * expected.size())}},
                     runs_sass);
        for (std::size_t block = 0; block < expected.size(); ++block)
            CHECK(after[out][32 * block + 31] == expected[block]);
    }
}

}  // namespace

TEST_CASE("a block knows its place in a cluster of two dimensions") {
    check_blocks(cluster_kernel("mov.u32 w, %clusterid.x; mad.lo.u32 v, w, 10, rank; "
                                "mov.u32 w, %cluster_ctaid.y; mad.lo.u32 v, w, 100, v;",
                                "6,2", "3,2"),
                 {0, 1, 2, 10, 11, 12, 103, 104, 105, 113, 114, 115});
}

TEST_CASE("the blocks of a cluster reach each other's shared memory") {
    check_blocks(cluster_kernel("ld.shared::cluster.u32 v, [other];", "8", "4"),
                 {1, 2, 3, 0, 5, 6, 7, 4});
    check_blocks(cluster_kernel(std::string("st.async.weak.shared::cluster.mbarrier::complete_tx::"
                                            "bytes.u32 [other], b, [far];") +
                                awaited),
                 {1, 0, 3, 2});
    check_blocks(cluster_kernel(multicast), {77, 77, 77, 77});
}

TEST_CASE("the lanes of a generic access may each go to another block") {
    const std::string generic = R"(.reg .b64 anywhere; cvt.u64.u32 anywhere, own;
cvta.shared.u64 anywhere, anywhere; add.u32 w, rank, t; and.b32 w, w, 3;
mapa.u64 anywhere, anywhere, w;)";
    // The last lane goes three blocks on.
    check_blocks(cluster_kernel(generic + "ld.u32 v, [anywhere];", "8", "4"),
                 {3, 0, 1, 2, 7, 4, 5, 6});
    // Such an atomic cannot reach a buffer, so the clusters still do not depend on each other.
    const Input counting = cluster_kernel(generic + R"(.reg .b64 index; mul.wide.u32 index, t, 4;
add.u64 index, from, index; ld.global.u32 v, [index]; and.b32 v, v, 1; mul.wide.u32 index, v, 4;
add.u64 anywhere, anywhere, index; red.add.u32 [anywhere], 1;)",
                                          "8", "4");
    CHECK_FALSE(
        sim::compile_program(launch_of(counting), sim::Evaluation::steering).blocks_interact);
}

TEST_CASE("a multicast reads L2 once for its cluster, also in a sample") {
    const Result result = result_of(launch_of(cluster_kernel(multicast, "2000000")));
    CHECK_FALSE(result.exact);
    const auto copy = std::ranges::find_if(result.sites, &Site::is_bulk);
    REQUIRE(copy != result.sites.end());
    CHECK(copy->cost.sectors == 1000000 * 4);
}

TEST_CASE("an access to another block has a row of its own") {
    const Result result =
        result_of(launch_of(cluster_kernel("ld.shared::cluster.u32 v, [other];")));
    const auto remote = std::ranges::find(result.sites, "remote", &Site::via);
    REQUIRE(remote != result.sites.end());
    CHECK(remote->requests == 4);
    CHECK(result.counter("shared_load_wavefronts") == 0);  // As Nsight Compute counts on an H100.
}

TEST_CASE("a cluster that cannot be launched, or a block outside it, is an error") {
    CHECK_MENTIONS(refusal_of(cluster_kernel("", "5")), "not a multiple of its cluster of 2");
    CHECK_THROWS_WITH(result_of(launch_of(cluster_kernel(
                          "add.u32 w, rank, 2; mapa.shared::cluster.u32 other, own, w; "
                          "ld.shared::cluster.u32 v, [other];"))),
                      doctest::Contains("of a cluster of 2"));
}

}  // namespace warpcost::testing
