// Launches that leave a part of the card idle.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "analysis/advice/changes/coarsening.hpp"
#include "analysis/advice/patterns.hpp"
#include "analysis/advice/phrases.hpp"
#include "base/text/wording.hpp"

namespace warpcost::analysis {
namespace {

constexpr unsigned roomy_block = 256;

/// The part of all the work that the busiest SM has.
double busiest_share(Count blocks, const arch::Card& card) {
    const auto all = static_cast<double>(blocks);
    return std::ceil(all / card.sms) / all;
}

bool strides_over_grid(const sim::Launch& launch) {
    return launch.grid.volume() == launch.grid.x &&
           !loops_striding_by(launch.kernel(), "%nctaid.x").empty();
}

Remedy with_blocks(const AdviceContext& context, Count blocks, std::string_view aim) {
    return relaunching(context, fmt::format("launch {} blocks, {}", wording::grouped(blocks), aim),
                       {static_cast<std::uint32_t>(blocks)}, context.launch.block);
}

/// The same threads in other blocks. Unless the kernel takes their size from blockDim, it has to
/// change too, as `otherwise` says.
std::vector<Remedy> regrouping_into(AdviceContext& context, Dim3 block,
                                    std::string_view otherwise) {
    const sim::Launch& launch = context.launch;
    const Dim3 grid = grid_with(launch, block);
    const std::string shape = phrase::launch_of(grid, block);
    std::vector<Remedy> remedies;
    if (follows_block_size(launch, block))
        remedies.push_back(relaunching(context, shape, grid, block));
    remedies.push_back(
        changing_ptx(context, fmt::format("{}, {}", shape, otherwise), [&launch, block] {
            return coarsened(launch, {.block = block}, {});
        }).as_fallback());
    return remedies;
}

/// As fast as the busiest unit allows, once the SMs share the work evenly and nothing waits.
Seconds floor_with(const AdviceContext& context, Count blocks) {
    const double spread = busiest_share(blocks, context.card) /
                          busiest_share(context.launch.grid.volume(), context.card);
    const Seconds start = context.totals.timing.of(sim::Limiter::launch);
    return std::max(context.floor_of(is_beyond_sms),
                    start + (context.floor_of(is_busy_unit) - start) * spread);
}

}  // namespace

bool follows_block_size(const sim::Launch& launch, Dim3 block) {
    const sim::ptx::Function& kernel = launch.kernel();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (coordinates_of(block)[axis] != coordinates_of(launch.block)[axis] &&
            !reads_special(kernel, fmt::format("%ntid.{}", "xyz"[axis])))
            return false;
    }
    // A loop over the block's own row would do the same work in a block of any size.
    return !kernel.required_block &&
           loops_striding_by(kernel, "%ntid").size() <= loops_striding_by(kernel, "%nctaid").size();
}

void find_idle_warps(AdviceContext& context) {
    const Dim3 block = context.launch.block;
    const unsigned warps = context.totals.occupancy.warps_per_block;
    if (warps < 4 || block.x != block.volume() || context.waves() <= 1 ||
        !context.has_room_to_gain(is_busy_unit))
        return;
    SiteNumbers sites = context.sites_in(Space::global);
    std::ranges::copy(context.sites_in(Space::shared), std::back_inserter(sites));
    if (sites.empty()) return;
    unsigned busy = 1;
    for (const InstructionShape* shape : context.shapes_of(sites)) {
        for (const SampledRequest& request : shape->firsts) busy = std::max(busy, request.warp + 1);
    }
    if (2 * busy > warps) return;
    const Dim3 smaller{busy * warp_size};
    context.propose_tuning(
        {.pattern = Pattern::idle_warps,
         .finding = fmt::format("{} of a block's {} warps are idle", warps - busy, warps),
         .why = "they make no access, but an SM must start them and find room for them"},
        {relaunching(context, fmt::format("launch as many blocks, but of {} threads", smaller.x),
                     context.launch.grid, smaller)});
}

void find_small_launch(AdviceContext& context) {
    const sim::Launch& launch = context.launch;
    const arch::Card& card = context.card;
    const Count count = launch.grid.volume();
    // Work can be shared among more threads only as long as each is left with some.
    const Count parts = context.requests() / context.warps() / 4;
    const Count blocks = std::min(context.blocks_in_wave(), count * parts);
    if (blocks < 3 * count || context.chases_pointers() || !context.has_room_to_gain(is_beyond_sms))
        return;
    std::vector<Remedy> remedies;
    if (strides_over_grid(launch)) {
        remedies.push_back(with_blocks(context, blocks, "over which its loop spreads the work"));
    } else {
        Dim3 smaller = launch.block;
        while (smaller.x % (2 * warp_size) == 0 &&
               2 * grid_with(launch, smaller).volume() <= card.sms)
            smaller.x /= 2;
        if (smaller != launch.block && can_coarsen(launch, Coarsening::Scope::grid))
            remedies = regrouping_into(context, smaller, "each with a part of the work of one");
        remedies.push_back({.fix = fmt::format("share the same work among {} blocks or more",
                                               wording::grouped(blocks)),
                            .is_bound = true,
                            .floor = floor_with(context, blocks)});
    }
    const double room = static_cast<double>(card.sms) * card.limits.threads_per_sm / warp_size;
    context.propose_tuning(
        {.pattern = Pattern::small_launch,
         .finding = fmt::format("the launch is too small: its {} fill {} of the card",
                                wording::counted(count, "block"),
                                wording::percent(static_cast<double>(context.warps()) / room)),
         .why = fmt::format(
             "a GPU hides the wait for memory by running other warps, and its {} have too few",
             wording::counted(card.sms, "SM"))},
        std::move(remedies));
}

void find_small_blocks(AdviceContext& context) {
    const sim::Launch& launch = context.launch;
    const Count threads = launch.block.volume();
    const auto merged = static_cast<std::uint32_t>(roomy_block / threads);
    // Merged blocks would get in each other's way in shared memory.
    const auto is_in_shared_memory = [](const sim::SiteTotals& site) {
        return site.space == Space::shared || is_made_by_engine(site.costliest.access.hint);
    };
    if (threads >= roomy_block / 2 ||
        std::ranges::any_of(context.totals.sites, is_in_shared_memory) || launch.grid.x < merged ||
        launch.grid.volume() < Count{merged} * context.card.sms ||
        (context.waves() <= 1 && threads >= warp_size) || !context.has_room_to_gain(is_busy_unit))
        return;
    Dim3 larger = launch.block;
    larger.x *= merged;
    context.propose_tuning(
        {.pattern = Pattern::small_blocks,
         .finding = fmt::format("the work is cut into too many blocks: {} of {} each",
                                wording::grouped(launch.grid.volume()),
                                wording::counted(threads, "thread")),
         .why = fmt::format("blocks start at a fixed rate, and an SM holds at most {} of them",
                            context.card.limits.blocks_per_sm)},
        regrouping_into(
            context, larger,
            fmt::format("and change the indices so that each does the work of {}", merged)));
}

void find_partial_wave(AdviceContext& context) {
    const sim::Launch& launch = context.launch;
    const double waves = context.waves();
    if (waves <= 1 || std::ceil(waves) / waves < least_room_to_gain ||
        !context.has_room_to_gain(is_beyond_sms))
        return;
    const Count whole = static_cast<Count>(waves) * context.blocks_in_wave();
    Remedy remedy = with_blocks(context, whole, "which make whole waves");
    if (!strides_over_grid(launch)) {
        // The whole waves alone show the rate at which all could go.
        Coordinates grid = coordinates_of(launch.grid);
        std::int64_t& longest = *std::ranges::max_element(grid);
        longest = static_cast<std::int64_t>(longest * whole / launch.grid.volume());
        Trial trial{launch};
        trial.launch.grid = extent_of(grid);
        trial.share_of_work = static_cast<double>(trial.launch.grid.volume()) /
                              static_cast<double>(launch.grid.volume());
        remedy = {.fix = fmt::format("share the work among {} blocks, or among many more and "
                                     "shorter ones",
                                     wording::grouped(whole)),
                  .make = [trial] { return trial; },
                  .is_bound = true};
    }
    context.propose_tuning(
        {.pattern = Pattern::partial_wave,
         .finding = fmt::format("the last wave is only {} full",
                                wording::percent(waves - std::floor(waves))),
         .why = fmt::format("the card holds {} blocks at once, so the last {} of {} run alone",
                            wording::grouped(context.blocks_in_wave()),
                            wording::grouped(launch.grid.volume() - whole),
                            wording::grouped(launch.grid.volume()))},
        {std::move(remedy)});
}

}  // namespace warpcost::analysis
