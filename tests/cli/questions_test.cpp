// The questions of examples/questions.md, with counts worked out from the lanes' addresses.
#include <algorithm>

#include "program.hpp"

namespace warpcost {
namespace {

double profiler_figure(const Result& result, std::string_view name) {
    const auto metric = std::ranges::find(result.profiler, name, &ProfilerMetric::name);
    REQUIRE(metric != result.profiler.end());
    return metric->value;
}

Count sectors_per_load(const Result& result) {
    return result.counter("load_sectors") / result.counter("load_requests");
}

TEST_CASE("four neighbours per thread take 16 sectors a request, and every 256th value takes 4") {
    const Report report =
        report_of("warpcost compare $examples/shares.cu --grid 1 --block 256 --gpu t4");
    REQUIRE(report.results.size() == 2);
    CHECK(report.results[0].counter("load_requests") == 32);
    CHECK(sectors_per_load(report.results[0]) == 4);
    CHECK(sectors_per_load(report.results[1]) == 16);
    CHECK(report.results[1].counter("l2_read_sectors") == 128);
}

TEST_CASE("a stray lane costs a line on Fermi, and a sector on later cards") {
    const Report report = report_of(
        "warpcost -e 'a[lane == 0 ? 1024 : lane]' --grid 1 --block 32 --gpu "
        "cc2.0,cc3.5,cc5.2,cc7.5");
    CHECK(report.results.at(0).counter("load_bytes") == 128 + 128);
    for (std::size_t card = 1; card < 4; ++card) {
        CHECK(report.results.at(card).counter("load_bytes") == 128 + 32);
    }
}

TEST_CASE("a pixel per lane takes 12 sectors against 4, for the same DRAM bytes") {
    const Report report = report_of(
        "warpcost compare $examples/pixels.cu --size 2097152 --block 512 --gpu rtx2080ti "
        "--no-advice");
    REQUIRE(report.results.size() == 2);
    CHECK(sectors_per_load(report.results[0]) == 4);
    CHECK(sectors_per_load(report.results[1]) == 12);
    CHECK(says(report.verdicts.at(0), "3x the L1 sectors"));
    CHECK(says(report.verdicts.at(0), "but the same DRAM bytes"));
}

TEST_CASE("the 8800 GT's profiler counters are those that the card gave" *
          doctest::test_suite("full_size")) {
    const Report report = report_of(
        "warpcost compare -e 'b[i] = a[i]' -e 'b[2*i] = a[2*i]' --grid 32768 --block 192 --gpu "
        "8800gt");
    const Result& dense = report.results.at(0);
    const Result& strided = report.results.at(1);
    CHECK(strided.counter("load_transactions") == 16 * dense.counter("load_transactions"));
    CHECK(profiler_figure(dense, "gld_coherent") == 56172);
    CHECK(profiler_figure(dense, "gst_coherent") == 224688);
    CHECK(profiler_figure(dense, "gld_incoherent") == 0);
    CHECK(profiler_figure(strided, "gld_incoherent") == 898752);
    CHECK(profiler_figure(strided, "gst_incoherent") == 1797504);
    CHECK(profiler_figure(strided, "gst_coherent") == 0);
}

TEST_CASE("a broadcast and a rotated write coalesce from cc 1.2 on, and not before") {
    const Report report = report_of(
        "warpcost compare -e 'a[0]' -e 'a[(lane+5)%32] = 0' --grid 1 --block 32 --gpu "
        "cc1.1,cc1.2,cc2.0");
    std::vector<Count> transactions;
    for (const Result& result : report.results)
        transactions.push_back(result.sites.at(0).cost.transactions);
    CHECK(transactions == std::vector<Count>{32, 2, 1, 32, 2, 1});
}

TEST_CASE("nvprof's figures follow its own ways of counting") {
    const auto only = [](const std::string& words) {
        return report_of("warpcost " + words).results.at(0);
    };
    CHECK(profiler_figure(only("-e 'a[i+1]' --type char --grid 8 --block 32 --gpu p100"),
                          "gld_efficiency") == 50);
    CHECK(profiler_figure(only("-e 'a[0]' --grid 1 --gpu v100"), "gld_efficiency") == 400);
    CHECK(profiler_figure(only("-e 'a[i]' --grid 1 --gpu gtx1080"), "gld_transactions") ==
          8 * 16 + 2);
    CHECK(profiler_figure(only("-e 'a[i] = 0' --grid 1024 --gpu v100"),
                          "lts__t_sector_hit_rate.pct") == 100);
}

}  // namespace
}  // namespace warpcost
