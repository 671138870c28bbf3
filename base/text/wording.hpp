#pragma once

// Numbers and lists as people read them, for reports and messages.

#include <span>
#include <string>
#include <string_view>

#include "warpcost/units.hpp"

namespace warpcost::wording {

std::string grouped(Count number);                         ///< "524,288"
std::string counted(Count number, std::string_view noun);  ///< "1 sector", "32 sectors"
std::string rounded(double number, int digits = 3);        ///< "2.5", "16.5", "1,917"
std::string percent(double share);                         ///< "12.5%"
std::string times(double ratio);                           ///< "8x", "1.25x"
std::string volume(Bytes bytes);                           ///< "4,096 B", "67.1 MB"
std::string duration(Seconds time);                        ///< "2.72 us", "1.6 ms"
std::string rate(BytesPerSecond rate);                     ///< "84 GB/s"
std::string shape(Dim3 extent);                            ///< "256", "32x8"
std::string listed(std::span<const std::string> items);    ///< "a, b and c"

}  // namespace warpcost::wording
