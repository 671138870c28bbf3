#pragma once

#include "sim/coalescing/rule.hpp"

namespace warpcost {

/// Shared memory from cc 2.0 on.
///
/// There are 32 banks of 4-byte words. A group of lanes takes as many passes as its busiest bank
/// has distinct words; lanes that want the same word share a pass, unless they are atomics. A pass
/// carries 128 B, so the group is the warp for words of up to 4 bytes, a half for 8, a quarter
/// for 16.
///
/// Source: CUDA C Programming Guide, "Shared Memory" of each compute capability. It equals an
/// H100's counters to within the few passes that arbitration adds.
/// Example: floats s[i] take 1 pass, s[2 * i] take 2, s[32 * i] take 32, and s[33 * i] take 1.
/// Blind spots: cc 3.x is taken in its initial 4-byte mode. Atomics that are really loops of locks
/// or compare-and-swap cost more, and those that the hardware merges (adding 1) cost less.
class Banks32 final : public CoalescingRule {
public:
    struct Traits {
        /// cc 2.x: each quarter-warp of 16-byte words takes one pass more.
        bool slow_quads = false;
        /// cc 3.x: a bank serves words i and i + 32 of an aligned 256 B at once, to the whole warp.
        bool wide = false;
        /// From cc 7.0: groups are twice as large for a load in which every active lane n matches
        /// lane n ^ 1, or every one matches n ^ 2 (https://forums.developer.nvidia.com/t/77228/2).
        bool pairs_lanes = false;
    };

    explicit Banks32(Traits traits) : traits_(traits) {}

    void apply(const RuleRequest& request, Coalesced& out) const override;
    void explain(const RuleRequest& request, RuleExplanation& out) const override;

private:
    Count row_bytes() const { return traits_.wide ? 256 : 128; }
    Count extra_passes(const WarpAccess& access) const {
        return traits_.slow_quads && access.width >= 16 ? 1 : 0;
    }
    unsigned group_size(const WarpAccess& access) const;
    std::string statement(const WarpAccess& access) const;

    Traits traits_;
};

}  // namespace warpcost
