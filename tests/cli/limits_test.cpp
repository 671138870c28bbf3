// What docs/limits.md promises: runaway input ends with its cause, and no fault harms a file.
#include <fmt/core.h>

#include "program.hpp"

namespace warpcost {
namespace {

/// A sanitizer reserves more address space than this before it starts.
const std::string within_8_gb = WARPCOST_IS_SANITIZED ? "" : "ulimit -v 8000000; ";

std::string predicting_ptx(const std::string& body, const std::string& functions = "") {
    return "echo '.version 8.0 .target sm_75 .address_size 64 " + functions +
           " .entry k(.param .u64 out) { .reg .b32 r; .reg .b64 a; .reg .pred p;"
           " ld.param.u64 a, [out]; " +
           body + " }' > k.ptx; warpcost k.ptx --gpu k20 --grid 64 --block 64";
}

TEST_CASE("a kernel that runs away ends with status 2 and the cause") {
    const std::string soon = " --max-steps 1e5";
    const std::string waits_for_another_block =
        "TOP: st.global.u32 [a], 1; ld.volatile.global.u32 r, [a]; setp.ne.u32 p, r, 0; @p bra "
        "TOP;";
    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {predicting_ptx("TOP: st.global.u32 [a], 0; bra TOP;") + soon, "--max-steps"},
             {predicting_ptx(waits_for_another_block) + soon, "--max-steps"},
             {predicting_ptx("bar.sync 0, 128;"), "barrier never completes"},
             {predicting_ptx("call again;", ".func again() { call again; }"), "stack"},
             {predicting_ptx("st.global.u32 [a+64], 0;") + " --arg 0='{type: u8, count: 64}'",
              "out-of-bounds"},
             {"warpcost -e 'a[i/(lane-3)]'", "divides by zero"}}) {
        check_refused(within_8_gb + line, cause);
    }
}

TEST_CASE("input that is too deep or too large ends with status 2 and the cause") {
    std::string bomb = "a0: &a0 [x, x]";
    for (int level = 1; level < 30; ++level)
        bomb += fmt::format("\na{0}: &a{0} [*a{1}, *a{1}, *a{1}]", level, level - 1);
    const std::string deep(10000, '[');
    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {"echo '" + bomb + "' > c.yaml; warpcost c.yaml", "too many values"},
             {"echo 'args: " + deep + "' > c.yaml; warpcost c.yaml", "nested more than 32"},
             {"echo '" + deep + "' > r.json; warpcost compare r.json", "nested more than 32"},
             {predicting_ptx(std::string(10000, '{')), "nest too deeply"},
             {"warpcost -e 'a[" + std::string(500, '(') + "i'", "deep"},
             {"warpcost -e 'a[i]' --grid 2e9,65535,65535", "too large to count"},
             {"warpcost -e 'a[b[i]]' --arg b='{count: 1e18}'", "at most 256 GiB"},
             {"warpcost sweep -e 'a[i*s]' --vary s=1..1e18", "at most 4096 points"}}) {
        check_refused(within_8_gb + line, cause);
    }
}

TEST_CASE("a full disk is an error, and a reader that leaves is not") {
    const ProcessResult full = shell("warpcost gpus > /dev/full");
    CHECK(full.status == 3);
    CHECK(says(full.errors, "No space left"));
    CHECK(shell("warpcost -e 'a[i]' -o /dev/full" + one_warp).status == 3);
    const ProcessResult left = shell("trap '' PIPE; exec 3> >(true); wait $!; warpcost gpus >&3");
    CHECK(left.status == 0);
    CHECK(left.errors.empty());
}

TEST_CASE("a failure or an interruption leaves the old report in place") {
    CHECK(shell("echo old > r.json; warpcost -e 'a[' -o r.json; cat r.json; ls").output ==
          "old\nr.json\n");
    CHECK(shell("echo old > r.json; timeout -s INT 0.2 warpcost -e 'a[9*i]' --grid 1e9 --exact -o "
                "r.json; cat r.json; ls")
              .output == "old\nr.json\n");
}

TEST_CASE("a write that fails half way leaves the old report, and nothing beside it") {
    CHECK(shell("echo old > r.json; (ulimit -f 1; warpcost -e 'a[i]' -o r.json" + one_warp +
                "; echo $?); cat r.json; ls -A")
              .output == "3\nold\nr.json\n");
}

TEST_CASE("runs that write one file at once leave one whole report") {
    const std::string json =
        text_of("for s in 1 2 3 4; do warpcost -e \"a[i*$s]\" --no-advice -o r.json" + one_warp +
                " & done; wait; cat r.json .w* 2> /dev/null; true");
    CHECK(report::report_from_json(json, "r.json").results.size() == 1);
}

}  // namespace
}  // namespace warpcost
