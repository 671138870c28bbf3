#pragma once

#include <optional>

#include "options/arguments.hpp"
#include "warpcost/access.hpp"

namespace warpcost::cli {

OptionGroup address_list_options();

/// What --op says; a load if it is not given.
Operation operation_of(const Arguments& arguments);

/// The request that --addresses gives, or the operands if they are all numbers.
std::optional<WarpAccess> listed_access(const Arguments& arguments);

}  // namespace warpcost::cli
