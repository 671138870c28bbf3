#pragma once

#include "sim/coalescing/rule.hpp"

namespace warpcost {

/// Global memory on cc 2.x and 3.x.
///
/// The warp goes whole for words of up to 4 bytes, in halves for 8 and in quarters for 16. Each
/// part takes one transaction for every 128 B line that it touches. A load that is cached in L1
/// carries the whole line; any other access carries only the 32 B sectors that it touches.
///
/// Source: CUDA C Programming Guide 4.2, appendices F.4.2 and F.5.2, and CUPTI's event
/// descriptions. Example: floats a[i + 1] take 2 transactions: 256 B through L1, else 128 + 32 B.
/// Blind spots: uniform loads (LDU) count as plain ones. The read-only path of cc 3.5 splits a warp
/// in ways that are not documented; it is counted like an uncached load.
class Lines final : public CoalescingRule {
public:
    void apply(const RuleRequest& request, Coalesced& out) const override;
    void explain(const RuleRequest& request, RuleExplanation& out) const override;
};

}  // namespace warpcost
