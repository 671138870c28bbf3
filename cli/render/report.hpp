#pragma once

#include <string>

#include "cli/output/output.hpp"
#include "cli/render/views/shown.hpp"

namespace warpcost::cli {

std::string render_report(const Report& report, const Output& output, const Shown& shown = {});

/// On standard error: the report's own warnings, and those of its results if they could go unseen.
void print_caveats(const Report& report, const Output& output);

}  // namespace warpcost::cli
