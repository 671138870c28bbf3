#pragma once

#include <span>
#include <string>
#include <vector>

namespace warpcost {

/// Why a figure may not be what the user is after.
struct Warning {
    std::string code;  ///< For scripts; docs/reports.md lists them.
    std::string text;

    bool operator==(const Warning&) const = default;
};

inline std::vector<std::string> texts_of(std::span<const Warning> warnings) {
    std::vector<std::string> texts;
    texts.reserve(warnings.size());
    for (const Warning& warning : warnings) texts.push_back(warning.text);
    return texts;
}

}  // namespace warpcost
