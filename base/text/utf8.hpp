#pragma once

#include <string_view>

namespace warpcost {

/// It has a byte order mark, or starts with an ASCII character of two bytes.
constexpr bool is_utf16(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
           (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0));
}

/// The end of an error about `text`, if bytes of it were replaced on reading; or else nothing.
constexpr std::string_view encoding_hint(std::string_view text) {
    return text.find("\uFFFD") == std::string_view::npos ? "" : "; save the file as UTF-8";
}

}  // namespace warpcost
