#pragma once

#include "sim/coalescing/rule.hpp"

namespace warpcost {

/// Global memory from cc 5.0 on, and textures on every card.
///
/// A request takes one transaction for every distinct 32 B sector that the whole warp touches.
///
/// Source: CUDA C++ Best Practices Guide, "Coalesced Access to Global Memory", and the Nsight
/// Compute Profiling Guide. It equals an H100's counters.
/// Example: floats a[i] take 4 sectors, a[i + 1] take 5, a[2 * i] take 8, and a[0] takes 1.
/// Blind spots: cc 5.x and 6.x cut the warp into smaller groups first, which here costs only time.
/// Some sources have cc 5.2 fetch whole lines when L1 is on. Textures are taken as linear memory.
class Sectors final : public CoalescingRule {
public:
    void apply(const RuleRequest& request, Coalesced& out) const override;
    void explain(const RuleRequest& request, RuleExplanation& out) const override;
};

}  // namespace warpcost
