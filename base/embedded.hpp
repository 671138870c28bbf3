// Files that are built into the program (see cmake/Embed.cmake).
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace warpcost {

struct EmbeddedFile {
    std::string_view name;
    std::string_view text;  ///< Followed by a NUL, so `text.data()` is a C string.
};

inline std::optional<std::string_view> find_embedded(std::span<const EmbeddedFile> files,
                                                     std::string_view name) {
    for (const EmbeddedFile& file : files) {
        if (file.name == name) {
            return file.text;
        }
    }
    return std::nullopt;
}

}  // namespace warpcost
