#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "validate/fit/fit.hpp"

/// The simulated totals of the measured cases, kept so that a fit takes seconds.
namespace warpcost::validate {

std::string demands_to_csv(std::span<const TimedDemand> samples);
std::vector<TimedDemand> load_demands(const std::filesystem::path& file);

}  // namespace warpcost::validate
