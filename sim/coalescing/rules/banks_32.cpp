#include "sim/coalescing/rules/banks_32.hpp"

#include <fmt/core.h>

#include "sim/coalescing/footprint.hpp"
#include "sim/coalescing/narration.hpp"

namespace warpcost {
namespace {

bool every_lane_matches_partner(const WarpAccess& access, unsigned flipped_bit) {
    bool all_match = true;
    for (const unsigned lane : access.lanes) {
        const unsigned partner = lane ^ flipped_bit;
        all_match &=
            !access.lanes.has(partner) || access.addresses[partner] == access.addresses[lane];
    }
    return all_match;
}

}  // namespace

unsigned Banks32::group_size(const WarpAccess& access) const {
    if (traits_.wide || access.width <= 4) return warp_size;
    const bool paired =
        traits_.pairs_lanes && access.operation == Operation::load &&
        (every_lane_matches_partner(access, 1) || every_lane_matches_partner(access, 2));
    return lanes_for_width(warp_size, access.width) * (paired ? 2 : 1);
}

void Banks32::apply(const RuleRequest& request, Coalesced& out) const {
    const WarpAccess& access = request.access;
    RequestCost& cost = out.cost;
    const bool all_words_differ = access.width >= 4 && cost.useful_bytes == cost.requested_bytes;
    const bool take_turns = is_atomic(access.operation) || (all_words_differ && !traits_.wide);
    const Count least = traits_.wide ? units_to_hold(cost.useful_bytes, row_bytes()) : 1;
    for_each_lane_group(access.lanes, group_size(access), [&](LaneMask group) {
        cost.transactions +=
            bank_passes(access, group, row_bytes(), take_turns) + extra_passes(access);
        cost.ideal_transactions += least + extra_passes(access);
    });
    cost.bytes = cost.transactions * row_bytes();
    cost.ideal_bytes = cost.ideal_transactions * row_bytes();
}

std::string Banks32::statement(const WarpAccess& access) const {
    const unsigned lanes = group_size(access);
    std::string text = fmt::format(
        "Shared memory has 32 banks of 4-byte words. {} takes as many passes as its busiest bank "
        "has {}",
        lanes == warp_size
            ? "The warp"
            : fmt::format("With {}-byte words, each group of {} lanes", access.width, lanes),
        is_atomic(access.operation) ? "lanes."
                                    : "different words; lanes on the same word share a pass.");
    if (traits_.wide) text += " Words i and i + 32 of an aligned 256 B count as one.";
    if (extra_passes(access) > 0) text += " A group of 16-byte words takes one pass more.";
    return text;
}

void Banks32::explain(const RuleRequest& request, RuleExplanation& out) const {
    const WarpAccess& access = request.access;
    out.unit = "one pass through 32 banks";
    out.banks = BankLayout{32, Bytes(4)};
    out.statement = statement(access);
    for_each_lane_group(access.lanes, group_size(access), [&](LaneMask group) {
        std::vector<LaneMask> passes;
        for_each_bank_pass(access, group, row_bytes(), is_atomic(access.operation),
                           [&](unsigned lane, unsigned pass) {
                               if (pass == passes.size()) passes.emplace_back();
                               passes[pass] |= LaneMask::only(lane);
                           });
        passes.insert(passes.end(), extra_passes(access), LaneMask(passes.back()));
        for (const LaneMask lanes : passes)
            out.transactions.push_back(pass_transaction(access, lanes, row_bytes()));
        out.steps.push_back(
            {group, busiest_bank(access, group, 32), counted_passes(passes.size())});
    });
    if (!traits_.wide && group_size(access) > lanes_for_width(warp_size, access.width)) {
        out.remarks.emplace_back(
            "Neighbouring lanes read the same address, so twice as many go together.");
    }
}

}  // namespace warpcost
