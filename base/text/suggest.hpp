#pragma once

#include <span>
#include <string>
#include <string_view>

namespace warpcost {

/// "; did you mean `x`?" for the known name nearest to `given`, or nothing if none is near.
std::string did_you_mean(std::string_view given, std::span<const std::string> known);

}  // namespace warpcost
