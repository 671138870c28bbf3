#include "base/text/hexadecimal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "base/text/text.hpp"

namespace warpcost {

std::string to_hexadecimal(std::span<const std::byte> bytes) {
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::optional<std::vector<std::byte>> from_hexadecimal(std::string_view text) {
    const std::string digits = replace_all(text, " ", "");
    if (digits.size() % 2 != 0) return std::nullopt;
    std::vector<std::byte> bytes;
    for (const char* pair = digits.data(); pair != digits.data() + digits.size(); pair += 2) {
        unsigned char byte = 0;
        if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return std::nullopt;
        bytes.push_back(std::byte{byte});
    }
    return bytes;
}

}  // namespace warpcost
