#pragma once

#include <algorithm>

#include "analysis/result/result.hpp"

namespace warpcost::runtime {

/// What managed and mapped memory add to one launch.
struct HostMemoryTime {
    Seconds link;       ///< What it would take if only the host link held it back.
    Seconds migration;  ///< It stalls for this long on page faults.
    bool is_known = true;

    /// The launch's time, given what it takes with all its data on the card.
    Seconds total(Seconds on_card) const { return std::max(on_card, link) + migration; }
    bool is_nothing() const { return is_known && total({}) == Seconds(); }
};

/// Puts it in the time and the limits of a result for data on the card.
void add_host_memory_time(Result& result, const HostMemoryTime& added);

}  // namespace warpcost::runtime
