#include "runtime/pricing/pricer.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "sim/timing/estimate.hpp"

namespace warpcost::runtime {
namespace {

/// Warp instructions, over all launches but each kernel's first: a few seconds of simulation.
constexpr double whole_simulation_allowance = 3e7;
constexpr double instructions_worth_a_glimpse = 1e5;
constexpr double much_longer = 1.25;

}  // namespace

bool Pricer::is_reported(const Kernel& kernel) const {
    const std::string name = replace_all(kernel.launch.kernel_name, " ", "");
    const auto means_it = [&](const std::string& typed) {
        const std::string wanted = replace_all(typed, " ", "");
        return wanted == name || name.ends_with("::" + wanted) || wanted == bare_name(name) ||
               name.starts_with(wanted + "<") || wanted == kernel.launch.entry;
    };
    return settings_.kernels.empty() || std::ranges::any_of(settings_.kernels, means_it);
}

bool Pricer::can_afford_whole(const KernelPast& past, double threads) {
    const double after = spent_instructions_ + past.instructions_per_thread * threads;
    if (after > whole_simulation_allowance) return false;
    spent_instructions_ = after;
    return true;
}

Totals Pricer::simulate_in_turn(const Launch& launch, bool exact) {
    SimulationOptions options = settings_.simulation;
    options.exact = exact;
    if (caches_last()) options.caches = &caches_.for_simulation();
    return simulate(launch, settings_.card, options);
}

Totals Pricer::sample_or_recall(KernelPast& past, const Launch& launch, Trail trail) {
    const auto glimpse = Glimpse::of(launch, settings_.card, settings_.simulation);
    past.is_worth_glimpses = glimpse && glimpse->simulated_share() < 0.5;
    if (!glimpse) return simulate_in_turn(launch, false);

    const std::pair key(trail.any_grid, caches_last() ? caches_.past().any_grid : 0);
    const auto known = precedents_.find(key);
    if (known == precedents_.end() || !glimpse->resembles(known->second.glimpse)) {
        const Precedent made{*glimpse, simulate_in_turn(launch, false)};
        return precedents_.insert_or_assign(key, made).first->second.totals;
    }
    return glimpse->with_traffic_of(known->second.totals);
}

Price Pricer::price(const Kernel& kernel, const Launch& launch, Trail trail) {
    KernelPast& past = pasts_[&kernel];
    const bool reported = is_reported(kernel);
    const double threads =
        static_cast<double>(launch.grid.volume()) * static_cast<double>(launch.block.volume());

    const SimulationOptions& options = settings_.simulation;
    const bool exact = reported && (options.exact || can_afford_whole(past, threads));
    const bool may_recall = !exact && past.is_worth_glimpses &&
                            past.instructions_per_thread * threads > instructions_worth_a_glimpse;
    const bool follows_a_launch = caches_.have_seen_a_launch();
    const Totals totals =
        may_recall ? sample_or_recall(past, launch, trail) : simulate_in_turn(launch, exact);
    past.instructions_per_thread = static_cast<double>(totals.ptx_warp_instructions) / threads;

    Price price{{.time = estimate_time(totals.demand, settings_.card).time},
                totals.steering_buffers};
    if (!reported) {
        journal_.add_unreported_kernel(launch.kernel_name);
        return price;
    }
    const bool featured = price.cost.time > past.featured_time * much_longer;
    if (featured) past.featured_time = price.cost.time;
    const Extras extras = featured ? settings_.extras : Extras{.advice = false};
    Result result = summarise(totals, launch, settings_.card, options, extras);
    result.launch.warm = options.warm || follows_a_launch;
    price.cost.id = journal_.add_result(result, featured);
    return price;
}

}  // namespace warpcost::runtime
