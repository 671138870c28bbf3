#pragma once

#include <string>

#include "cli/output.hpp"
#include "sim/report/result.hpp"

namespace warpcost::cli {

/// What text and pages show besides the usual.
struct Shown {
    bool profiler = false;  ///< The profilers' own figures, with their arithmetic.
};

/// Each result in full, one after another, in the output's format.
std::string render_report(const Report& report, const Output& output, const Shown& shown = {});

/// The text of one result.
std::string result_text(const Result& result, const Ink& ink, const Shown& shown = {});

}  // namespace warpcost::cli
