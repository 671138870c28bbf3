#include "sim/coalescing/rule.hpp"

#include <span>
#include <vector>

#include "base/error.hpp"
#include "base/text/text.hpp"
#include "sim/coalescing/rules/banks_16.hpp"
#include "sim/coalescing/rules/banks_32.hpp"
#include "sim/coalescing/rules/constant_broadcast.hpp"
#include "sim/coalescing/rules/lines.hpp"
#include "sim/coalescing/rules/sectors.hpp"
#include "sim/coalescing/rules/shrinking_segments.hpp"
#include "sim/coalescing/rules/strict_half_warps.hpp"

namespace warpcost {
namespace {

struct NamedRule {
    Space space;
    std::string_view name;
    const CoalescingRule* rule;
};

std::span<const NamedRule> named_rules() {
    static const StrictHalfWarps strict_half_warps;
    static const ShrinkingSegments shrinking_segments;
    static const Lines lines;
    static const Sectors sectors;
    static const Banks16 banks_16;
    static const Banks32 banks_32({});
    static const Banks32 slow_quads({.slow_quads = true});
    static const Banks32 wide({.wide = true});
    static const Banks32 paired({.pairs_lanes = true});
    static const ConstantBroadcast constant_broadcast;
    static const std::vector<NamedRule> rules{
        {Space::global, "strict_half_warps", &strict_half_warps},
        {Space::global, "shrinking_segments", &shrinking_segments},
        {Space::global, "lines", &lines},
        {Space::global, "sectors", &sectors},
        {Space::shared, "banks_16", &banks_16},
        {Space::shared, "banks_32", &banks_32},
        {Space::shared, "banks_32_slow_quads", &slow_quads},
        {Space::shared, "banks_32_wide", &wide},
        {Space::shared, "banks_32_paired", &paired},
        {Space::constant, "constant_broadcast", &constant_broadcast},
    };
    return rules;
}

}  // namespace

const CoalescingRule& find_rule(Space space, std::string_view name) {
    std::vector<std::string> known;
    for (const NamedRule& entry : named_rules()) {
        if (entry.space != space) continue;
        if (entry.name == name) return *entry.rule;
        known.emplace_back(entry.name);
    }
    fail("the card's `rules.{}` is `{}`, but must be one of {}", name_of(space), name,
         join(known, ", "));
}

std::string_view name_of(const CoalescingRule& rule) {
    return std::ranges::find(named_rules(), &rule, &NamedRule::rule)->name;
}

}  // namespace warpcost
