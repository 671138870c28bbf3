#include "sim/coalescing/rules/sectors.hpp"

#include <fmt/core.h>

#include "base/text/wording.hpp"
#include "sim/coalescing/narration.hpp"

namespace warpcost {

void Sectors::apply(const RuleRequest& /*request*/, Coalesced& out) const {
    RequestCost& cost = out.cost;
    cost.transactions = cost.sectors;
    cost.bytes = cost.sectors * sector_bytes;
    cost.ideal_transactions = units_to_hold(cost.useful_bytes, sector_bytes);
    cost.ideal_bytes = cost.ideal_transactions * sector_bytes;
}

void Sectors::explain(const RuleRequest& request, RuleExplanation& out) const {
    const WarpAccess& access = request.access;
    out.unit = "one 32 B sector";
    out.statement =
        "The warp moves every aligned 32 B sector that any of its lanes touches, once. "
        "The order of the lanes does not matter.";
    for_each_block(access, access.lanes, line_bytes, [&](ByteAddress line, LaneMask lanes) {
        Count sectors = 0;
        for_each_block(access, lanes, sector_bytes, [&](ByteAddress start, LaneMask sharing) {
            const auto sector = static_cast<SectorMask>(1U << (start - line).value / sector_bytes);
            out.transactions.push_back(sector_transaction(access, sharing, line_of(line), sector));
            ++sectors;
        });
        out.steps.push_back(
            {lanes,
             fmt::format("{}, in line {}", bytes_needed(out, access, lanes),
                         byte_range(out, line, line_bytes)),
             fmt::format("{}, {} B", wording::counted(sectors, "sector"), sectors * sector_bytes)});
    });
}

}  // namespace warpcost
