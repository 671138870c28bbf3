#include "sim/coalescing/rules/constant_broadcast.hpp"

#include <fmt/core.h>

#include "sim/coalescing/footprint.hpp"
#include "sim/coalescing/narration.hpp"

namespace warpcost {

void ConstantBroadcast::apply(const RuleRequest& request, Coalesced& out) const {
    const WarpAccess& access = request.access;
    RequestCost& cost = out.cost;
    for_each_lane_group(access.lanes, request.constant_lanes, [&](LaneMask group) {
        cost.bytes += distinct_bytes(access, group);
        cost.ideal_bytes += access.width;
    });
    cost.transactions = cost.bytes / access.width;
    cost.ideal_transactions = cost.ideal_bytes / access.width;
}

void ConstantBroadcast::explain(const RuleRequest& request, RuleExplanation& out) const {
    const WarpAccess& access = request.access;
    out.unit = "one address, broadcast from the constant cache";
    out.statement = fmt::format(
        "Constant memory serves one address in a pass, to every lane of the {} that wants it.",
        request.constant_lanes == warp_size ? "warp" : "half-warp");
    for_each_lane_group(access.lanes, request.constant_lanes, [&](LaneMask group) {
        for_each_block(access, group, access.width, [&](ByteAddress, LaneMask lanes) {
            out.transactions.push_back(pass_transaction(access, lanes, access.width));
            out.steps.push_back({lanes, bytes_needed(out, access, lanes), counted_passes(1)});
        });
    });
}

}  // namespace warpcost
