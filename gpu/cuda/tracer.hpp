#pragma once

#include <functional>

#include "warpcost/units.hpp"

namespace warpcost::gpu {

/// The duration of the one kernel that `run` launches and waits for, from CUPTI's activity records.
/// These need no permission. Throws a MachineError if CUPTI is missing or cannot trace this GPU.
Seconds traced_duration(const std::function<void()>& run);

}  // namespace warpcost::gpu
