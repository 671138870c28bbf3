// Files that version 0.1.0 wrote. They are never written again.
#include "tests/cli/program.hpp"

using namespace warpcost;

namespace {

const std::string with_released = "cp " WARPCOST_SOURCE_DIR "/tests/cli/released/* .; ";
const std::string released_launch = " -e 'b[i] = a[2*i]' --grid 4 --block 32";

}  // namespace

TEST_CASE("a released report opens whole, and serves as a baseline") {
    const Report report =
        report_of(with_released + "warpcost compare report.json --gpu t4" + released_launch);
    const Result& saved = report.results.at(0);
    CHECK(saved.counter("load_sectors") == 4 * 8);
    CHECK(saved.sites.size() == 2);
    CHECK(saved.advice.size() == 1);
    CHECK(saved.timing);
    const std::string gated =
        with_released + "warpcost --gpu t4 --baseline report.json" + released_launch;
    CHECK(shell(gated + " --max-slowdown 2").status == 0);
    CHECK(shell(gated + " --max-slowdown 0.5").status == 1);
}

TEST_CASE("a released card predicts") {
    const Result result =
        report_of(with_released + "warpcost --gpu card.yaml" + released_launch).results.at(0);
    CHECK(result.card.name == "Tesla T4");
    CHECK(result.counter("load_sectors") == 4 * 8);
    CHECK(result.timing);
}

TEST_CASE("a launch that the release saved runs with its data") {
    // One warp of out[i] = in[index[i]], where index[i] is 8 i.
    const Result result = report_of(with_released + "warpcost launch.yaml").results.at(0);
    CHECK(result.counter("load_sectors") == 4 + 32);
    CHECK(result.counter("store_sectors") == 4);
}

TEST_CASE("released measurements are compared") {
    // The figures are those of the mock GPU.
    const std::string text = text_of(
        with_released + "warpcost validate --gpu t4 --measured measurements.csv" + released_launch);
    CHECK(says(text, "us 5 us"));
    CHECK(says(text, "sectors 48 2,092"));
}
