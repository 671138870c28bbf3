#include "sim/engine/machine.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace warpcost {
namespace {

constexpr double epoch_cycles = 1024;

/// Below this, waking other threads costs more than they save.
constexpr Count steps_worth_sharing = 2000;

/// Consecutive blocks go to different groups of SMs, as they go to different GPCs.
std::vector<unsigned> order_of_dealing(const Card& card) {
    std::vector<unsigned> order(card.sms);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](unsigned sm) { return sm % card.l2.merging_sms / 2; });
    return order;
}

}  // namespace

Machine::Machine(const SmSetup& setup, std::shared_ptr<L2> l2, unsigned threads)
    : setup_(setup), l2_lines_(l2 ? l2->capacity_in_lines() : 0), crew_(threads), sites_(setup.grid), benches_(crew_.size()),
      sms_(setup.card.sms), dealing_order_(order_of_dealing(setup.card)), filling_(setup.card.sms), draining_(setup.card.sms),
      memory_(setup.card, std::move(l2)) {}

Workbench& Machine::bench_of(unsigned worker) {
    if (!benches_[worker]) {
        benches_[worker] = std::make_unique<Workbench>(Workbench{{setup_.coalescer, setup_.grid.program.accesses.size()}, {setup_.grid, sites_}});
    }
    return *benches_[worker];
}

void Machine::deal(BlockDealer& dealer, double clock) {
    constexpr double cycles_between_blocks = 64;  // On one SM.
    const bool caches_are_full = 2 * activity().simulated_new_lines >= 3 * l2_lines_;
    for (bool placed = true; placed && !dealer.is_done(); clock += cycles_between_blocks) {
        placed = false;
        for (const unsigned index : dealing_order_) {
            std::unique_ptr<Sm>& sm = sms_[index];
            if (sm && !sm->has_room()) continue;
            const std::optional<Ticket> ticket = dealer.next(caches_are_full);
            if (!ticket) break;
            if (!sm) sm = std::make_unique<Sm>(setup_, index);
            sm->start(*ticket, clock);
            placed = true;
        }
    }
    busy_.clear();
    for (unsigned index = 0; index < sms_.size(); ++index) {
        if (sms_[index] && !sms_[index]->is_idle()) busy_.push_back(index);
    }
}

Count Machine::run_epoch(double from, double until, bool in_parallel) {
    constexpr std::size_t shares_per_thread = 16;
    const std::size_t shares = in_parallel && !setup_.grid.program.blocks_interact ? std::min(busy_.size(), crew_.size() * shares_per_thread) : 1;
    const std::size_t site_count = sites_.size();
    std::atomic<Count> steps = 0;
    const auto task = [&](std::size_t index, unsigned worker) {
        if (index == 0) return memory_.apply(draining_, site_count);
        Count taken = 0;
        for (std::size_t k = (index - 1) * busy_.size() / shares; k < index * busy_.size() / shares; ++k) {
            taken += sms_[busy_[k]]->advance(from, until, bench_of(worker), filling_[busy_[k]]);
        }
        steps += taken;
    };
    if (in_parallel) {
        crew_.run(shares + 1, task);
    } else {
        task(0, 0);
        task(1, 0);
    }
    filling_.swap(draining_);
    return steps;
}

/// With a whole wave in an endless loop, no single block would reach its limit for hours.
void Machine::watch_for_stall(Count steps) {
    Count finished = 0;
    for (const auto& sm : sms_) finished += sm ? sm->sums().finished : 0;
    stalled_steps_ = std::exchange(finished_blocks_, finished) == finished ? stalled_steps_ + steps : 0;
    const Count limit = setup_.grid.options.limits.warp_steps;
    if (stalled_steps_ < limit / 4) checked_stall_ = false;
    if (stalled_steps_ < limit / 4 || checked_stall_) return;
    const Sm& sm = **std::ranges::find_if(sms_, [](const auto& each) { return each && !each->is_idle(); });
    if (!setup_.grid.program.blocks_interact) {
        run_alone(setup_.grid, sm.oldest_block().value_or(0));
        checked_stall_ = true;
    } else if (stalled_steps_ > limit) {
        throw KernelFault(FaultKind::limit, fmt::format("`{}` seems never to end: no block has finished in {} instructions, so they may be waiting for each other; "
                                                        "if it does end, raise the limit with --max-steps", setup_.grid.launch.kernel_name, limit));
    }
}

void Machine::run(BlockDealer& dealer, const std::function<void(double)>& progress) {
    const auto wave = static_cast<double>(std::min<Count>(setup_.grid.launch.grid.volume(), Count{setup_.card.sms} * setup_.occupancy.blocks_per_sm));
    Count steps = 0;
    for (Count epoch = 0;; ++epoch) {
        const double clock = static_cast<double>(epoch) * epoch_cycles;
        deal(dealer, clock);
        if (busy_.empty()) break;
        const bool is_large = epoch == 0 ? wave * setup_.occupancy.warps_per_block >= steps_worth_sharing : steps >= steps_worth_sharing;
        steps = run_epoch(clock, clock + epoch_cycles, crew_.size() > 1 && is_large);
        watch_for_stall(steps);
        if (progress) progress(dealer.progress(finished_blocks_));
    }
    memory_.apply(draining_, sites_.size());
    memory_.finish();
}

}  // namespace warpcost
