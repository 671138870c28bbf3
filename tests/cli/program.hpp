#pragma once

// Runs the built program as a user would.

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/text.hpp"
#include "sim/report/json.hpp"

namespace warpcost {

inline const std::string one_warp = " --grid 1 --block 32";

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
    return report_from_json(run.output, "standard output");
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
