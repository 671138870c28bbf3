#pragma once

#include "sim/coalescing/rule.hpp"

namespace warpcost {

/// Constant memory on every card.
///
/// A pass serves one address to all the lanes that want it. Lanes share passes within a half-warp
/// on cc 1.x, and within the warp after that. The ideal is that they all want the same address.
///
/// Source: CUDA C++ Best Practices Guide, "Constant Memory".
/// Example: c[0] takes 1 pass, and c[lane] takes 32.
/// Blind spots: every read is taken to hit in the constant cache.
class ConstantBroadcast final : public CoalescingRule {
public:
    void apply(const RuleRequest& request, Coalesced& out) const override;
    void explain(const RuleRequest& request, RuleExplanation& out) const override;
};

}  // namespace warpcost
