#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "warpcost/text.hpp"

namespace warpcost {

/// Holds every signed and unsigned 64-bit value.
using WideInteger = __int128_t;

struct Number {
    double real = 0;
    std::optional<WideInteger> whole;  ///< The exact value, if it is an integer of 64 bits.

    static Number of_whole(WideInteger value);
    static Number of_real(double value);
    std::string text() const;
};

std::optional<Number> try_parse_number(std::string_view text);
Number parse_number(std::string_view text, std::string_view what);

/// As parse_dim3 reads it, without trailing ones: "32,8".
std::string format_dim3(Dim3 extent);

}  // namespace warpcost
