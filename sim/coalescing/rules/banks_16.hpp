#pragma once

#include "sim/coalescing/rule.hpp"

namespace warpcost {

/// Shared memory on cc 1.x.
///
/// There are 16 banks of 4-byte words, and each half-warp goes alone. In a pass, one word is
/// broadcast to all the lanes that want it, and every other bank serves a single lane. A wider word
/// is split into 4-byte accesses.
///
/// Source: CUDA C Programming Guide 4.2, appendix F.3.3.
/// Example: for each half-warp, floats s[i] take 1 pass, chars s[i] take 4, and doubles s[i] 2 x 2.
/// Blind spots: which word is broadcast is not specified; here it is that of the lowest lane.
class Banks16 final : public CoalescingRule {
public:
    void apply(const RuleRequest& request, Coalesced& out) const override;
    void explain(const RuleRequest& request, RuleExplanation& out) const override;
};

}  // namespace warpcost
