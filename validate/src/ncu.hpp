#pragma once

#include "report/csv/sheet.hpp"
#include "validate/src/recording.hpp"

namespace warpcost::validate {

/// The title that marks a sheet as Nsight Compute's.
inline constexpr std::string_view ncu_kernel_column = "Kernel Name";

/// A record for each launch of `ncu --csv`: the raw page has a row for each, below a row of units,
/// and the details page has a row for each metric.
Recording read_ncu(const csv::Sheet& sheet);

}  // namespace warpcost::validate
