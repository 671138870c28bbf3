#include "sim/launch/access.hpp"

#include <array>

namespace warpcost {

std::string_view name_of(Space space) {
    constexpr std::array names{"global",  "shared",    "local",  "constant",
                               "texture", "parameter", "generic"};
    return names.at(static_cast<std::size_t>(space));
}

std::string_view name_of(Operation operation) {
    constexpr std::array names{"load", "store", "atom", "red"};
    return names.at(static_cast<std::size_t>(operation));
}

}  // namespace warpcost
