#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "report/csv/sheet.hpp"

namespace warpcost::validate {

/// The numbers of a sheet, written 1,234.5 or 1.234,5. Which of the two is decided once, from the
/// cells of `columns` that can be read in only one way, or else from those that must be whole
/// numbers.
class SheetNumbers {
public:
    using IsWhole = std::function<bool(const csv::Row& row, std::size_t column)>;

    SheetNumbers(const csv::Sheet& sheet, const std::vector<std::size_t>& columns,
                 IsWhole is_whole = {});

    /// Nothing for an empty cell, "n/a" or "no data". Throws an InputError for any other text, for
    /// a negative number, and for one that nothing in the sheet settles.
    std::optional<double> at(const csv::Row& row, std::size_t column) const;

private:
    /// Whether the cell must be a whole number, and can be read in both ways, as 131.072 can.
    bool is_grouped_count(const csv::Row& row, std::size_t column) const;

    const csv::Sheet& sheet_;
    IsWhole is_whole_;
    std::optional<char> decimal_mark_;
};

/// What the `format` column holds in every sheet that is written here.
inline constexpr const char* sheet_format = "1";

/// Throws an InputError unless the sheet's `format` column, if it has one, starts with that.
void require_known_format(const csv::Sheet& sheet);

}  // namespace warpcost::validate
