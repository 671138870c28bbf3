#pragma once

// One request, typed as the byte addresses of its lanes.

#include <optional>

#include "base/address.hpp"
#include "cli/options/arguments.hpp"

namespace warpcost::cli {

OptionGroup address_list_options();

/// The request that --addresses gives, or the operands if they are all numbers.
std::optional<WarpAccess> listed_access(const Arguments& arguments);

}  // namespace warpcost::cli
