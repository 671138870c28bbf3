#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/text.hpp"
#include "report/json/json.hpp"

namespace warpcost::test {

inline const std::string warpcost_binary = WARPCOST_BINARY_DIR "/warpcost";
inline const std::string built_programs = WARPCOST_BINARY_DIR "/tests/runtime/programs/";
inline const std::string program_sources = WARPCOST_SOURCE_DIR "/tests/runtime/programs/";

inline ProcessResult warpcost_run(std::vector<std::string> words) {
    words.insert(words.begin(), {warpcost_binary, "run"});
    return run_process({.command = words});
}

inline ProcessResult run_scenario(const std::string& name, std::vector<std::string> options = {},
                                  const std::string& program = "scenarios") {
    options.insert(options.end(), {built_programs + program, "--", name});
    return warpcost_run(options);
}

/// Runs a scenario that checks itself, and returns the report of its launches.
inline Report passing(const std::string& name, std::vector<std::string> options = {},
                      const std::string& program = "scenarios") {
    const TemporaryFolder folder;
    const std::string file = folder.path() / "report.json";
    options.insert(options.end(), {"-o", file});
    const ProcessResult run = run_scenario(name, options, program);
    INFO(run.output, run.errors);
    REQUIRE(run.output.ends_with("passed\n"));
    CHECK(run.status == 0);
    return report::report_from_json(read_file(file), file);
}

}  // namespace warpcost::test
