#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "arch/card.hpp"

namespace warpcost {

/// The whole of the fat binary that starts at `header`: nvcc's container for device code.
std::string_view fatbin_at(const void* header);

/// Its PTX for the newest architecture that `cc` can run, or else for the oldest; nothing if it
/// holds only machine code. Throws an InputError if it is damaged.
std::optional<std::string> ptx_in(std::string_view fatbin, ComputeCapability cc);

}  // namespace warpcost
