// No gate passes on a kernel that did not run, or whose figures rest on a guess.
#include <fmt/format.h>

#include "program.hpp"

namespace warpcost {
namespace {

void check_no_pass(const std::string& line, std::string_view cause) {
    CAPTURE(line);
    const ProcessResult run = shell(line);
    CHECK(run.status == 2);
    CHECK(says(run.errors, cause));
}

TEST_CASE("guessed sizes and guessed indices pass no gate, in any command") {
    for (const std::string command : {"predict", "explain", "compare", "sweep --vary l1=on,off"}) {
        const std::string line =
            fmt::format("{}warpcost {}{} --max-excess 99", with_scatter, command, scatter);
        check_no_pass(line + in_order + " --block 32", "its launch was guessed");
        check_no_pass(line + one_warp, "was given no contents");
        CHECK(shell(fmt::format("{}{}{}", line, one_warp, in_order)).status == 0);
    }
}

TEST_CASE("a baseline that was guessed is none") {
    const std::string line = "warpcost" + scatter + one_warp;
    check_no_pass(with_scatter + line + " -o old.json; " + line + in_order + " --baseline old.json",
                  "old.json is no baseline");
}

TEST_CASE("code that a missing header may have changed passes no gate") {
    for (const std::string code : {"header_missing", "pytorch_stubs"}) {
        check_no_pass(
            fmt::format("warpcost -e 'atomicAdd(&a[i], 1)' --gpu cc1.0 -o r.json{}; sed -i "
                        "s/atomics_unavailable/{}/ r.json; warpcost compare r.json --max-excess 99",
                        one_warp, code),
            "rest on a guess");
    }
}

TEST_CASE("a kernel that a real card would refuse passes no gate") {
    const std::string line = "warpcost -e 'atomicAdd(&a[i], 1)' --max-excess 99" + one_warp;
    check_no_pass(line + " --gpu cc1.0", "no card could run");
    CHECK(shell(line + " --gpu cc1.0,t4").status == 0);
}

TEST_CASE("a saved report's failures pass no gate") {
    const std::string save = "warpcost -e 'a[i]' -e 'a[i/0]' --gpu k20 -o r.json" + one_warp + "; ";
    check_no_pass(save + "warpcost compare r.json --max-excess 99", "a launch that failed");
    CHECK(shell(save + "warpcost compare r.json").status == 0);
    check_no_pass(save +
                      "printf 'case,load_sectors\\na[i],4\\n' > m.csv; warpcost validate "
                      "--predicted r.json --measured m.csv --tolerance 1",
                  "divides by zero");
}

TEST_CASE("explain holds the launches that it does not show to the limits too") {
    const std::string line = "warpcost explain -e 'a[i]' -e 'b[2*i]' --buffer a" + one_warp;
    CHECK(shell(line + " --max-excess 1.5").status == 1);
    CHECK(shell(line + " --max-excess 2").status == 0);
}

TEST_CASE("--tolerance does not pass a time that was not predicted") {
    check_no_pass(with_scatter +
                      "printf 'case,time_us,load_requests\\nk,1,1\\n' > m.csv; warpcost validate "
                      "--measured m.csv --tolerance 1e9 --block 32" +
                      scatter,
                  "no predicted time");
}

}  // namespace
}  // namespace warpcost
