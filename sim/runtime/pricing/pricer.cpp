#include "sim/runtime/pricing/pricer.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "sim/timing/estimate.hpp"

namespace warpcost::runtime {
namespace {

/// Warp instructions, over all launches but each kernel's first: a few seconds of simulation.
constexpr double whole_simulation_allowance = 3e7;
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

Price Pricer::price(const Kernel& kernel, const Launch& launch) {
    KernelPast& past = pasts_[&kernel];
    const bool reported = is_reported(kernel);
    const double threads =
        static_cast<double>(launch.grid.volume()) * static_cast<double>(launch.block.volume());

    SimulationOptions options = settings_.simulation;
    options.exact = reported && (options.exact || can_afford_whole(past, threads));
    const bool follows_a_launch = caches_.have_seen_a_launch();
    if (caches_last()) options.caches = &caches_.for_simulation();
    const Totals totals = simulate(launch, settings_.card, options);
    past.instructions_per_thread = static_cast<double>(totals.ptx_warp_instructions) / threads;

    Price price{{.time = estimate_time(totals.demand, settings_.card).time},
                totals.steering_buffers};
    if (!reported) {
        journal_.add_unreported_kernel(launch.kernel_name);
        return price;
    }
    const bool featured = price.cost.time > past.featured_time * much_longer;
    if (featured) past.featured_time = price.cost.time;
    options.caches = nullptr;  // The trials behind advice must leave the caches alone.
    const Extras extras = featured ? settings_.extras : Extras{.advice = false};
    Result result = summarise(totals, launch, settings_.card, options, extras);
    result.launch.warm = options.warm || follows_a_launch;
    price.cost.id = journal_.add_result(result, featured);
    return price;
}

}  // namespace warpcost::runtime
