#pragma once

#include <string>

#include "cli/output/output.hpp"
#include "runtime/program/journal.hpp"

namespace warpcost::cli {

/// One launch of each kernel, longest first. The report's own warnings are the program's, and
/// those that only other launches have.
Report featured_report(const runtime::Journal& journal);

/// Text and pages go kernel by kernel, longest first. The other formats hold `by_launch`.
std::string render_program(const runtime::Journal& journal, const Report& by_launch,
                           const Output& output);

}  // namespace warpcost::cli
