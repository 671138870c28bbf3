#pragma once

#include "sim/coalescing/rule.hpp"

namespace warpcost {

/// Global memory on cc 1.2 and 1.3, loads and stores alike.
///
/// Each half-warp takes one transaction for every aligned segment that it touches, in any order.
/// A segment is 32 B for 1-byte words, 64 B for 2-byte words, and otherwise 128 B. It is halved,
/// down to 32 B, while all the bytes that are needed lie in one half.
///
/// Source: CUDA C Programming Guide 4.2, appendix F.3.2.2.
/// Example: floats a[i + 1] take 128 B for lanes 0-15, 64 B for 16-30, and 32 B for lane 31.
/// Blind spots: atomics are counted as stores.
class ShrinkingSegments final : public CoalescingRule {
public:
    void apply(const RuleRequest& request, Coalesced& out) const override;
    void explain(const RuleRequest& request, RuleExplanation& out) const override;
};

}  // namespace warpcost
