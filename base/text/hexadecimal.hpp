#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpcost {

/// Two digits for each byte, in memory order: "0000803f".
std::string to_hexadecimal(std::span<const std::byte> bytes);

/// Spaces are ignored. Nothing if the rest is not pairs of digits.
std::optional<std::vector<std::byte>> from_hexadecimal(std::string_view text);

}  // namespace warpcost
