#include "validate/src/comparison.hpp"

#include <doctest/doctest.h>

using namespace warpcost;
using doctest::Approx;
using validate::Figure;

namespace {

Result prediction() {
    Result result{.case_name = "copy"};
    result.timing = {Seconds(110e-6), BytesPerSecond(1000e9), {{"dram"}}};
    result.counters = {
        {"load_requests", 10}, {"store_requests", 10}, {"dram_read_bytes", 3'000'000}};
    return result;
}

gpu::Measurement measurement() {
    return {.time = Seconds(100e-6),
            .warm_time = Seconds(220e-6),
            .counters = {{"load_requests", 10}, {"dram_read_bytes", 1e6}}};
}

}  // namespace

TEST_CASE("errors are signed, and measured bandwidth is the same bytes over the measured time") {
    const auto figures = validate::compare(prediction(), measurement()).figures;
    CHECK(figures.at(Figure::time).error == Approx(0.1));
    CHECK(figures.at(Figure::bandwidth).measured == Approx(1100));
    CHECK(figures.at(Figure::dram_bandwidth).measured == Approx(10));
}

TEST_CASE("only what was measured is compared") {
    const auto figures = validate::compare(prediction(), measurement()).figures;
    CHECK(figures.at(Figure::requests).error == 0);
    CHECK_FALSE(figures.contains(Figure::sectors));
}

TEST_CASE("an error in little traffic counts against 8 MB") {
    CHECK(validate::compare(prediction(), measurement()).figures.at(Figure::dram_bytes).error ==
          Approx(0.25));
}

TEST_CASE("a warm prediction meets the warm time, and no cold traffic") {
    Result warm = prediction();
    warm.launch.warm = true;
    const auto figures = validate::compare(warm, measurement()).figures;
    CHECK(figures.at(Figure::time).error == Approx(-0.5));
    CHECK_FALSE(figures.contains(Figure::dram_bytes));
}

TEST_CASE("the tolerance holds time and counts, but not traffic") {
    const auto comparison = validate::compare(prediction(), measurement());
    CHECK(beyond_tolerance(comparison, 0.11).empty());
    CHECK(beyond_tolerance(comparison, 0.09) == std::vector{Figure::time});
}

TEST_CASE("errors of opposite signs do not cancel in the summary") {
    std::vector<validate::Comparison> comparisons;
    for (const auto& [name, error] : {std::pair{"a", 0.1}, {"b", -0.9}, {"c", 0.2}, {"d", -0.4}}) {
        comparisons.push_back({.case_name = name, .figures = {{Figure::time, {.error = error}}}});
    }
    const validate::ErrorSummary summary = validate::summarise_errors(comparisons).at(Figure::time);
    CHECK(summary.mean == Approx(0.4));
    CHECK(summary.median == Approx(0.3));
    CHECK(summary.worst == Approx(0.9));
    CHECK(summary.worst_case == "b");
}
