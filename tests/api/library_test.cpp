#include <doctest/doctest.h>

#include <algorithm>
#include <future>

#include "warpcost/warpcost.hpp"

namespace {

using warpcost::Query;

TEST_CASE("a formula's sites, counters and time come back") {
    const warpcost::Prediction result = predict(Query{.formula = "out[i] = in[i*s]",
                                                      .gpu = "turing",
                                                      .size = {64, 2},
                                                      .block = {32},
                                                      .arguments = {"s=2"},
                                                      .element_type = "double"})
                                            .at(0);
    CHECK(result.exact);
    CHECK(result.counters.at("load_requests") == 4);
    const warpcost::SiteCost load = result.sites.at(0);
    CHECK(load.space + " " + load.op + " " + load.buffer == "global load in");
    CHECK(load.width == 8);
    CHECK(load.transactions == 4 * 16);
    CHECK(load.ideal_transactions == 4 * 8);
    CHECK(load.bytes == 2 * load.useful_bytes);
    CHECK(*result.time_us * *result.bandwidth_gbps * 1000 == doctest::Approx(128 * 2 * 8));
}

TEST_CASE("what is guessed is listed, and gives no time") {
    const auto result =
        predict(Query{.file = WARPCOST_SOURCE_DIR "/tests/frontend/samples/gather.ptx",
                      .advice = false})
            .at(0);
    CHECK(result.kernel == "gather");
    CHECK_FALSE(result.assumptions.empty());
    CHECK_FALSE(result.time_us);
}

TEST_CASE("each warning comes with its code") {
    const auto result =
        predict(Query{.formula = "atomicAdd(&a[i], 1)", .gpu = "cc1.0", .grid = {1}}).at(0);
    CHECK(result.warnings.size() == 1);
    CHECK(result.warning_codes == std::vector<std::string>{"atomics_unavailable"});
}

TEST_CASE("every failure is a PredictionError with its cause") {
    using doctest::Contains;
    using warpcost::PredictionError;
    CHECK_THROWS_WITH_AS(predict(Query{}), Contains("a file or a formula"), PredictionError);
    CHECK_THROWS_WITH_AS(predict(Query{.formula = "a[i/0]"}), Contains("zero"), PredictionError);
    CHECK_THROWS_WITH_AS(predict(Query{.formula = "a[i]", .gpu = "8800gt", .block = {1024}}),
                         Contains("512"), PredictionError);
}

TEST_CASE("threads may predict at once, and get one report") {
    const auto report = [] {
        return predict_json(Query{.formula = "b[i] = a[9*i]", .gpu = "t4", .grid = {64}});
    };
    std::future<std::string> other = std::async(std::launch::async, report);
    const std::string own = report();
    CHECK(own == other.get());
    CHECK(own.find("\"load_sectors\": 16384") != std::string::npos);
}

TEST_CASE("the library knows its cards and its version") {
    CHECK(std::ranges::count(warpcost::gpu_names(), "h100") == 1);
    CHECK(warpcost::version().starts_with("0."));
}

}  // namespace
