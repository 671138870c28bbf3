#pragma once

#include <map>
#include <string>

#include "sim/engine/totals.hpp"

namespace warpcost {

/// A launch's totals under the names that reports and measurements share.
std::map<std::string, Count> counters_of(const Totals& totals);

/// The bytes of global memory that the requests ask for, each once in a request.
Bytes useful_global_bytes(const Totals& totals);

}  // namespace warpcost
