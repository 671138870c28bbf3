#pragma once

#include <span>
#include <string>
#include <vector>

#include "warpcost/error.hpp"

namespace warpcost {

inline std::vector<std::string> texts_of(std::span<const Warning> warnings) {
    std::vector<std::string> texts;
    texts.reserve(warnings.size());
    for (const Warning& warning : warnings) texts.push_back(warning.text);
    return texts;
}

}  // namespace warpcost
