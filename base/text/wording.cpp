#include "base/text/wording.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"

namespace warpcost::wording {
namespace {

/// `number` in the first of `units`, each a thousand times the last, that needs only three digits.
std::string in_fitting_unit(double number, std::span<const std::string_view> units) {
    std::size_t unit = 0;
    for (; number >= 999.5 && unit + 1 < units.size(); ++unit) number /= 1000;
    return fmt::format("{} {}", rounded(number), units[unit]);
}

}  // namespace

std::string grouped(Count number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

std::string counted(Count number, std::string_view noun) {
    if (number == 1) return fmt::format("1 {}", noun);
    const bool hisses = noun.ends_with('s') || noun.ends_with("ch");
    return fmt::format("{} {}{}", grouped(number), noun, hisses ? "es" : "s");
}

std::string rounded(double number, int digits) {
    if (number >= std::pow(10, digits - 1) && number < 1e18) return grouped(std::llround(number));
    return fmt::format("{:.{}g}", number, digits);
}

std::string percent(double share) {
    if (share > 0 && share < 0.001) return "<0.1%";
    return rounded(std::round(share * 1000) / 10, 4) + "%";
}

std::string times(double ratio) { return rounded(ratio) + "x"; }

std::string volume(Bytes bytes) {
    static constexpr std::array<std::string_view, 6> units{"B", "kB", "MB", "GB", "TB", "PB"};
    if (bytes.value < 10'000) return grouped(bytes.value) + " B";
    return in_fitting_unit(static_cast<double>(bytes.value), units);
}

std::string duration(Seconds time) {
    static constexpr std::array<std::string_view, 3> units{"us", "ms", "s"};
    return in_fitting_unit(in_microseconds(time), units);
}

std::string rate(BytesPerSecond rate) { return rounded(in_gigabytes_per_second(rate)) + " GB/s"; }

std::string shape(Dim3 extent) { return replace_all(format_dim3(extent), ",", "x"); }

std::string listed(std::span<const std::string> items) {
    if (items.size() < 2) return join(items, "");
    return join(items.first(items.size() - 1), ", ") + " and " + items.back();
}

}  // namespace warpcost::wording
