#pragma once

#include "sim/coalescing/rule.hpp"

namespace warpcost {

/// Global memory on cc 1.0 and 1.1, loads and stores alike.
///
/// A half-warp coalesces if its words are of 4, 8 or 16 bytes, and each active lane k addresses
/// word k of a segment that is aligned to 64 B (for 4-byte words) or to 128 B. The whole segment
/// then moves: 64 B, 128 B, or twice 128 B. Otherwise every active lane takes 32 B of its own.
///
/// Source: CUDA C Programming Guide 4.2, appendix F.3.2.1.
/// Example: floats a[i] take 2 x 64 B; a[i + 1], a[i ^ 1] and a[0] all take 32 x 32 B.
/// Blind spots: the guide does not say that idle lanes of a failed half-warp are free. Atomics are
/// counted as stores. The ideal of 1- and 2-byte words is 32 B a lane: no order helps them.
class StrictHalfWarps final : public CoalescingRule {
public:
    void apply(const RuleRequest& request, Coalesced& out) const override;
    void explain(const RuleRequest& request, RuleExplanation& out) const override;
};

}  // namespace warpcost
