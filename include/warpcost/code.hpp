#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace warpcost {

/// A file and a line as the user knows them: the PTX's own, if it has no line information.
struct Location {
    std::string file;
    int line = 0;
    bool is_offset = false;  ///< Machine code has no lines: `line` is a byte of the kernel's code.

    auto operator<=>(const Location&) const = default;
};

std::string to_string(const Location& location);  ///< "scale.cu:12", "libk.so+0x00f0".

/// Why a launch's PTX is executed and not its SASS, which also says how far its time holds.
enum class PtxCause : std::uint8_t {
    not_lifted,  ///< Its SASS has something that warpcost does not know.
    no_nvdisasm,
    formula,
    old_card,  ///< Older than any that ptxas assembles for.
    no_ptxas,
    ptxas_refused,
};

constexpr std::string_view name_of(PtxCause cause) {
    constexpr std::array<std::string_view, 6> names{"not_lifted", "no_nvdisasm", "formula",
                                                    "old_card",   "no_ptxas",    "ptxas_refused"};
    return names[static_cast<std::size_t>(cause)];
}

}  // namespace warpcost
