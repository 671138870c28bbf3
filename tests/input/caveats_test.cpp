#include "base/text/text.hpp"
#include "tests/input/launches.hpp"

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

}  // namespace warpcost::testing
