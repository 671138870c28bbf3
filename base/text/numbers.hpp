#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/dim3.hpp"

// Numbers as people type them: 4096, 0x10, 1e6, 1.5f, 1_000_000, 1<<20, 2**20, 48*1024+4.
// A failure is an InputError that starts with `what`, such as "--grid".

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

double parse_real(std::string_view text, std::string_view what);
std::int64_t parse_integer(std::string_view text, std::string_view what);
std::uint64_t parse_count(std::string_view text, std::string_view what);  ///< 0 or more.

/// A count, or one with a binary unit: 48K, 48 KiB, 1MB.
Bytes parse_bytes(std::string_view text, std::string_view what);

/// One to three positive numbers: 256, 32,8, 32x8, (32, 8, 1), dim3(32, 8).
Dim3 parse_dim3(std::string_view text, std::string_view what);

/// As parse_dim3 reads it, without trailing ones: "32,8".
std::string format_dim3(Dim3 extent);

}  // namespace warpcost
