#include "validate/src/sheet_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text/text.hpp"

namespace warpcost::validate {
namespace {

constexpr double largest_figure = 1e18;

bool means_no_value(std::string_view cell) {
    constexpr std::array<std::string_view, 9> words{"",     "-",   "n/a",  "#n/a",   "na",
                                                    "null", "nan", "none", "no data"};
    return std::ranges::find(words, lower_case(cell)) != words.end();
}

/// "1234" for "1,234", if every group after the first has three digits.
std::optional<std::string> without_grouping(std::string_view whole, char group_mark) {
    std::string spaced(whole);
    for (const std::string_view mark : {"\u202F", "\u2019", "'"})
        spaced = replace_all(spaced, mark, " ");
    std::ranges::replace(spaced, group_mark, ' ');
    const std::vector<std::string_view> groups = split(spaced, ' ');
    const auto is_full = [](std::string_view group) { return group.size() == 3; };
    if (groups.size() > 1 && (groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0' ||
                              !std::all_of(groups.begin() + 1, groups.end(), is_full))) {
        return std::nullopt;
    }
    return replace_all(spaced, " ", "");
}

std::optional<double> read_with_mark(std::string_view cell, char decimal_mark) {
    if (cell.ends_with('%')) cell = trim(cell.substr(0, cell.size() - 1));
    if (cell.starts_with('+')) cell.remove_prefix(1);
    const std::size_t mark = std::min(cell.find(decimal_mark), cell.size());
    std::optional<std::string> plain =
        without_grouping(cell.substr(0, mark), decimal_mark == '.' ? ',' : '.');
    if (!plain) return std::nullopt;
    if (mark < cell.size()) plain->append(".").append(cell.substr(mark + 1));

    double value = 0;
    const char* end = plain->data() + plain->size();
    const std::from_chars_result result = std::from_chars(plain->data(), end, value);
    const bool valid = result.ec == std::errc() && result.ptr == end;
    return valid && value >= 0 && value <= largest_figure ? std::optional(value) : std::nullopt;
}

bool is_fraction(std::optional<double> value) { return value && *value != std::floor(*value); }

}  // namespace

SheetNumbers::SheetNumbers(const csv::Sheet& sheet, const std::vector<std::size_t>& columns,
                           IsWhole is_whole)
    : sheet_(sheet), is_whole_(std::move(is_whole)) {
    std::ptrdiff_t lead_of_points = 0;
    std::ptrdiff_t lead_among_counts = 0;
    bool has_grouped_count = false;
    for (const csv::Row& row : sheet.rows) {
        for (const std::size_t column : columns) {
            const auto with_point = read_with_mark(row.at(column), '.');
            const auto with_comma = read_with_mark(row.at(column), ',');
            lead_of_points += (with_point ? 1 : 0) - (with_comma ? 1 : 0);
            if (!is_grouped_count(row, column)) continue;
            has_grouped_count = true;
            lead_among_counts +=
                (is_fraction(with_comma) ? 1 : 0) - (is_fraction(with_point) ? 1 : 0);
        }
    }
    if (lead_of_points == 0) lead_of_points = lead_among_counts;
    if (lead_of_points < 0) {
        decimal_mark_ = ',';
    } else if (lead_of_points > 0 || (sheet.separator == ',' && !has_grouped_count)) {
        decimal_mark_ = '.';
    }
}

bool SheetNumbers::is_grouped_count(const csv::Row& row, std::size_t column) const {
    const auto with_point = read_with_mark(row.at(column), '.');
    const auto with_comma = read_with_mark(row.at(column), ',');
    return with_point && with_comma && with_point != with_comma && is_whole_ &&
           is_whole_(row, column);
}

std::optional<double> SheetNumbers::at(const csv::Row& row, std::size_t column) const {
    const std::string_view cell = row.at(column);
    if (means_no_value(cell)) return std::nullopt;
    const std::optional<double> value = read_with_mark(cell, decimal_mark_.value_or('.'));
    const std::string subject = fmt::format("`{}` under `{}`", cell, sheet_.header.at(column));
    if ((!decimal_mark_ && value != read_with_mark(cell, ',')) ||
        (is_fraction(value) && is_grouped_count(row, column))) {
        sheet_.fail(row, subject +
                             " may have a decimal mark or a thousands separator; write it "
                             "without separators, or with another number of decimals");
    }
    if (!value) {
        sheet_.fail(row, fmt::format("{} is not a number of 0 or more, such as 1234{}5", subject,
                                     decimal_mark_.value_or('.')));
    }
    return value;
}

void require_known_format(const csv::Sheet& sheet) {
    const std::size_t column = sheet.column("format");
    const SheetNumbers numbers(sheet, {column});
    if (sheet.rows.empty() || numbers.at(sheet.rows.front(), column).value_or(1) == 1) return;
    sheet.fail(sheet.rows.front(),
               fmt::format("this is format {}, and this warpcost reads format 1; use a newer one",
                           sheet.rows.front().at(column)));
}

}  // namespace warpcost::validate
