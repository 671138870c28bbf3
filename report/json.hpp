#pragma once

// The format of schemas/report.schema.json.

#include <string>
#include <string_view>

#include "analysis/result/result.hpp"

namespace warpcost {

inline constexpr int report_schema = 1;

std::string report_to_json(Report report);

/// Throws an InputError that starts with `file` if the text is no report.
Report report_from_json(std::string_view text, std::string_view file);

}  // namespace warpcost
