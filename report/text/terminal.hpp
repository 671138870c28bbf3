#pragma once

// Text for a terminal: its width, its colours, and keeping the user's text from steering it.

#include <string>
#include <string_view>
#include <vector>
#include "warpcost/report.hpp"

namespace warpcost::report {

/// Tabs become spaces, and other control characters but the newline become `?`.
std::string printable(std::string_view text);

/// The columns that the text takes, colours aside.
std::size_t columns_of(std::string_view text);

std::string_view first_columns(std::string_view text, std::size_t columns);

/// At most `columns` of the text, ending in "..." if some was cut.
std::string shortened(std::string_view text, std::size_t columns);

/// Those that are not empty, with a blank line between them.
std::string paragraphs(std::vector<std::string> texts);

/// "####......" for a share of 0.4.
std::string bar_of(double share, std::size_t columns = 10);

}  // namespace warpcost::report
