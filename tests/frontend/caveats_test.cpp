#include "arch/catalogue.hpp"
#include "base/text/text.hpp"
#include "tests/frontend/launches.hpp"

namespace warpcost::testing {

TEST_CASE("what the model leaves out of a kernel's time is said" * needs_nvcc()) {
    const auto warnings_of = [](const std::string& kernel) {
        const Input input{
            .value = sample("unmodelled.cu"), .kernel = kernel, .grid = "1", .block = "256"};
        return join(texts_of(result_of(launch_of(input)).warnings), "\n");
    };
    CHECK_MENTIONS(warnings_of("wide_table"), "the first constant cache");
    CHECK_MENTIONS(warnings_of("matching"), "`match.any` is timed as if the lanes agreed");
    CHECK_MENTIONS(warnings_of("half_sum"), "one 16-bit number");
    CHECK_MENTIONS(warnings_of("spilling"), "with 32 registers, ptxas spills");
    CHECK(warnings_of("narrow_table").empty());
}

TEST_CASE("where much traffic is left out there is no time, and no verdict" * needs_nvcc()) {
    const auto result_for = [](const std::string& kernel) {
        const Input input{
            .value = sample("unmodelled.cu"), .kernel = kernel, .grid = "1", .block = "256"};
        return predict(launch_of(input), find_card("h100"), {});
    };
    for (const char* kernel : {"spilling", "spilling_in_a_loop", "half_sum", "walked_table"}) {
        CAPTURE(kernel);
        const Result result = result_for(kernel);
        CHECK(!result.timing);
        CHECK_MENTIONS(result.no_time_reason, "not counted");
        CHECK(result.notes.empty());
        for (const Advice& advice : result.advice) CHECK(!advice.speedup);
    }
    const Result once = result_for("spilling_once");
    CHECK(once.timing);
    CHECK_MENTIONS(join(texts_of(once.warnings), "\n"), "outside any loop");
}

}  // namespace warpcost::testing
