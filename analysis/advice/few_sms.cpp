#include "analysis/advice/few_sms.hpp"

#include <algorithm>

namespace warpcost::analysis {
namespace {

/// Queues lengthen a warp's waits well before their unit is full. Where those waits set the time,
/// half as much is too much.
constexpr double most_pressure_outside = 0.4;

/// A corner of the grid with that many blocks, as wide as it can be.
std::optional<Dim3> corner_with(Count blocks, Dim3 grid) {
    for (std::uint32_t x = std::min<Count>(grid.x, blocks); x > 0; --x) {
        for (std::uint32_t y = std::min<Count>(grid.y, blocks / x); y > 0 && blocks % x == 0; --y) {
            if (blocks / x % y == 0 && blocks / x / y <= grid.z)
                return Dim3{x, y, static_cast<std::uint32_t>(blocks / x / y)};
        }
    }
    return std::nullopt;
}

}  // namespace

Seconds time_outside_sms(const sim::Totals& totals) {
    using enum sim::Limiter;
    Seconds longest;
    for (const sim::Limiter unit :
         {dram, l2_bandwidth, l2_requests, l2_fabric, gpc_link, atomics, translation})
        longest = std::max(longest, totals.timing.of(unit));
    return longest;
}

std::optional<FewSms> few_sms_for(const AdviceContext& context) {
    const sim::Launch& launch = context.launch;
    const sim::Totals& totals = context.totals;
    const sim::Limiter limiter = totals.timing.limiter();
    const bool waits = limiter == sim::Limiter::latency;
    // The corner has to do what the rest does.
    if (!has_editable_ptx(launch) || reads_special(launch.kernel(), "%nctaid") ||
        !totals.steering_buffers.empty() || launch.grid.volume() < context.card.sms ||
        !(waits || is_busy_unit(limiter)) ||
        time_outside_sms(totals) / totals.timing.time > most_pressure_outside / (waits ? 2 : 1))
        return std::nullopt;
    const Count on_busiest = (launch.grid.volume() - 1) / context.card.sms + 1;
    for (const unsigned sms : {4, 6, 8}) {
        const std::optional<Dim3> grid = corner_with(sms * on_busiest, launch.grid);
        if (!grid || 4 * sms > context.card.sms) continue;
        FewSms few{context.card, *grid};
        few.card.sms = sms;
        few.card.l2.sms_per_group = std::min(context.card.l2.sms_per_group, sms / 2);
        return few;
    }
    return std::nullopt;
}

}  // namespace warpcost::analysis
