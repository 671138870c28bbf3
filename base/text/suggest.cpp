#include "warpcost/text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace warpcost {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const bool same =
                std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
            const std::size_t best =
                std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)});
            diagonal = std::exchange(row[j + 1], best);
        }
    }
    return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view given, std::span<const std::string> known) {
    constexpr std::size_t longest_name = 256;
    given = given.substr(0, longest_name);
    std::size_t least = std::max<std::size_t>(2, given.size() / 2) + 1;
    std::string suggestion;
    for (const std::string& name : known) {
        if (const std::size_t distance = edit_distance(given, name); distance < least) {
            least = distance;
            suggestion = "; did you mean `" + name + "`?";
        }
    }
    return suggestion;
}

}  // namespace warpcost
