#pragma once

#include <filesystem>
#include <vector>

#include "validate/fit/fit.hpp"

namespace warpcost::validate {

/// In the order of their names; none if there is no such folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// Simulates every case that the file of measurements has a time for: once for its cold time and
/// once for its warm one. The set is named after the file, and its case files are in the folder of
/// that name under `cases`, or of the part of the name before an underscore; the probes are built
/// in.
std::vector<TimedDemand> simulate_measured_set(const std::filesystem::path& measurements,
                                               const std::filesystem::path& cases, const Card& card,
                                               unsigned threads);

}  // namespace warpcost::validate
