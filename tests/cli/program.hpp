#pragma once

// Runs the built program as a user would.

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/text.hpp"
#include "report/json/json.hpp"

namespace warpcost {

inline const std::string one_warp = " --grid 1 --block 32";

/// PTX of `out[index[threadIdx.x]] = 0`, which needs no compiler.
inline const std::string with_scatter =
    "echo '.version 8.0 .target sm_75 .address_size 64 .entry k(.param .u64 out, .param .u64 index)"
    " { .reg .b32 r; .reg .b64 a, b, c; ld.param.u64 a, [out]; ld.param.u64 b, [index];"
    " mov.u32 r, %tid.x; mul.wide.u32 c, r, 4; add.u64 b, b, c; ld.global.u32 r, [b];"
    " mul.wide.u32 c, r, 4; add.u64 a, a, c; st.global.u32 [a], 0; }' > k.ptx; ";
inline const std::string scatter = " k.ptx --gpu k20 --no-advice";
inline const std::string in_order = " --arg 1='{type: i32, fill: iota}'";

/// A shell line, run in a folder of its own where `$examples` is ours and warpcost is on PATH.
inline ProcessResult shell(const std::string& line) {
    const TemporaryFolder folder;
    return run_process({.command = {"bash", "-c", line},
                        .folder = folder.path(),
                        .environment = {{"PATH", WARPCOST_BINARY_DIR ":" +
                                                     environment_variable("PATH").value_or("")},
                                        {"examples", WARPCOST_SOURCE_DIR "/examples"}}});
}

inline Report report_of(const std::string& line) {
    const ProcessResult run = shell(line + " --format json");
    REQUIRE_MESSAGE(run.status == 0, run.errors);
    return report::report_from_json(run.output, "standard output");
}

inline std::string text_of(const std::string& line) {
    const ProcessResult run = shell(line);
    REQUIRE_MESSAGE(run.status == 0, run.errors);
    return run.output;
}

/// Whether the text has the words, wherever its lines break.
inline bool says(std::string_view text, std::string_view words) {
    std::string flowing = replace_all(text, "\n", " ");
    while (contains(flowing, "  ")) flowing = replace_all(flowing, "  ", " ");
    if (!contains(flowing, words)) MESSAGE("in: ", std::string(text));
    return contains(flowing, words);
}

inline void check_refused(const std::string& line, std::string_view advice) {
    CAPTURE(line);
    const ProcessResult run = shell(line);
    CHECK(run.status == 2);
    CHECK(run.output.empty());
    CHECK(says(run.errors, advice));
}

}  // namespace warpcost
