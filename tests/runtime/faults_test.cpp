#include "tests/runtime/running.hpp"

namespace warpcost::test {
namespace {

std::string fault_in(const std::string& scenario) {
    const Report report = passing(scenario);
    REQUIRE(report.failures.size() == 1);
    return report.failures.front().error;
}

}  // namespace

TEST_CASE("ordinary errors have CUDA's codes, do not last, and are explained") {
    const ProcessResult run = run_scenario("ordinary_errors");
    CHECK(run.output == "passed\n");
    CHECK(contains(run.errors, "`add` was not launched: its block is 2048x1x1"));
    CHECK(contains(run.errors, "cudaMalloc returned cudaErrorMemoryAllocation"));
}

TEST_CASE("an overrun by one element is sticky, and has its line, block, thread and buffer") {
    const std::string fault = fault_in("overrun");
    INFO(fault);
    for (const char* part : {"main.cu:5", "block 1", "thread 31", "`out`"}) {
        CHECK(contains(fault, part));
    }
}

TEST_CASE("a fault or a refused launch that the program never looked at turns status 0 into 2") {
    for (const char* scenario : {"ignored_fault", "ignored_refusal"}) {
        const ProcessResult run = run_scenario(scenario);
        CHECK(run.output == "passed\n");
        CHECK(run.status == 2);
        CHECK(contains(run.errors, "never looked at that error"));
    }
    passing("named_fault");
    passing("ordinary_errors");
}

TEST_CASE("no gate passes a program whose launch failed, checked or not, or that made none") {
    for (const char* scenario : {"named_fault", "ordinary_errors", "no_launch"})
        CHECK(run_scenario(scenario, {"--max-excess", "99"}).status == 2);
}

TEST_CASE("a program's warnings are in its report, in every format") {
    const TemporaryFolder folder;
    const std::string file = folder.path() / "report";
    for (const std::string format : {"text", "json", "csv", "html", "diagnostics"}) {
        CAPTURE(format);
        const ProcessResult run = run_scenario("ordinary_errors", {"--format", format, "-o", file});
        CHECK(contains(run.errors, "was not launched"));
        CHECK(contains(read_file(file), "was not launched"));
    }
    run_scenario("ignored_fault", {"--format", "csv", "-o", file});
    CHECK(read_file(file).ends_with(",launch_failed\n"));
    CHECK(passing("ordinary_errors").warnings.at(0).code == "launch_refused");
}

TEST_CASE("--padding lets a small overrun pass") {
    CHECK(run_scenario("harmless_overrun").status == 9);
    passing("harmless_overrun", {"--padding", "4"});
    CHECK(contains(passing("overrun", {"--padding", "2"}).failures.at(0).error,
                   "include the 2 B of --padding"));
}

TEST_CASE("freed memory is named, even after a new allocation and an identical launch") {
    CHECK(contains(fault_in("use_after_free"), "`in` (128 B), which has been freed"));
}

TEST_CASE("a host pointer is called one") {
    CHECK(contains(fault_in("host_pointer"), "host memory"));
}

TEST_CASE("a misaligned word has its own code") {
    CHECK(contains(fault_in("misaligned"), "align"));
}

TEST_CASE("every launch prints, and a failed assert quotes its condition") {
    const ProcessResult run = run_scenario("failed_assert");
    CHECK(run.output == "thread 0\nthread 0\nthread 0\nthread 0\nthread 1\npassed\n");
    CHECK(contains(run.errors, "threadIdx.x < limit"));
}

TEST_CASE("launches are reported even if the program then crashes") {
    const ProcessResult run = run_scenario("crash");
    CHECK(run.status == 128 + 6);
    CHECK(contains(run.errors, "1 launch of 1 kernel"));
}

TEST_CASE("a call that the shim lacks stops the program with its name") {
    const ProcessResult run = run_scenario("missing_call");
    CHECK(run.status == 2);
    CHECK(run.output.empty());
    CHECK(contains(run.errors, "cudaIpcGetMemHandle"));
}

}  // namespace warpcost::test
