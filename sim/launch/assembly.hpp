#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace warpcost {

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

/// What ptxas wrote for one kernel.
struct Cubin {
    std::string target;  ///< "sm_90a". Not the card's if the PTX has instructions that it lacks.
    std::string bytes;
    bool is_relocatable = false;  ///< One unit of a program that was linked with -rdc.
};

}  // namespace warpcost
