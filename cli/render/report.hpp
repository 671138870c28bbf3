#pragma once

#include <string>

#include "cli/output/output.hpp"
#include "cli/render/views/shown.hpp"

namespace warpcost::cli {

std::string render_report(const Report& report, const Output& output, const Shown& shown = {});

}  // namespace warpcost::cli
