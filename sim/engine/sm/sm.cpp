#include "sim/engine/sm/sm.hpp"

#include <algorithm>

#include "base/system/vectorised.hpp"
#include "sim/engine/sm/turn.hpp"

namespace warpcost {

Sm::Sm(const SmSetup& setup, unsigned index)
    : setup_(setup), index_(index), pipe_(setup.card, setup.occupancy.carve_out) {
    const Program& program = setup.grid.program;
    for (const std::uint32_t access : program.accesses) {
        scoreboards_per_warp_ =
            std::max(scoreboards_per_warp_, program.steps[access].scoreboard + 1U);
    }
    queue_.fill(not_queued);
}

void Sm::start(Ticket ticket, double clock) {
    const unsigned warps = setup_.occupancy.warps_per_block;
    const auto place = static_cast<unsigned>(
        std::ranges::find_if(blocks_, [](const auto& slot) { return !slot->in_use; }) -
        blocks_.begin());
    if (place == blocks_.size()) {
        BlockSlot& added = *blocks_.emplace_back(std::make_unique<BlockSlot>(setup_, index_));
        for (unsigned index = 0; index < warps; ++index)
            warps_.push_back({&added.block.warp(index), &added});
        scoreboards_.resize(warps_.size() * scoreboards_per_warp_);
    }
    BlockSlot& slot = *blocks_[place];
    slot.block.start(ticket.block);
    slot.weight = ticket.weight;
    slot.in_use = true;
    slot.end = {};
    slot.work = 0;
    for (unsigned index = 0; index < warps; ++index) {
        WarpSlot& warp = warps_[place * warps + index];
        warp.now = {clock + index};
        warp.weight = ticket.weight;
        warp.copy_groups.clear();
        warp.unrolled_turn = 0;
        queue_[place * warps + index] = 0;
    }
    std::fill_n(scoreboards_.begin() + std::ptrdiff_t{place} * warps * scoreboards_per_warp_,
                warps * scoreboards_per_warp_, Moment{});
    ++resident_;
}

std::optional<Count> Sm::oldest_block() const {
    std::optional<Count> oldest;
    for (const auto& slot : blocks_) {
        if (slot->in_use) oldest = std::min(oldest.value_or(~Count{0}), slot->block.number());
    }
    return oldest;
}

Sm::QueueKey Sm::key_of(unsigned slot) const {
    constexpr QueueKey last_key = (not_queued / most_warps) - 1;
    constexpr double latest = last_key;
    return static_cast<QueueKey>(std::clamp(warps_[slot].now.clock - epoch_start_, 0.0, latest)) *
               most_warps +
           slot;
}

Count Sm::advance(Count epoch, Workbench& bench, Outbox& outbox) {
    constexpr double cycles_between_blocks = 64;
    static const auto run = vectorised<run_warps>();
    epoch_start_ = static_cast<double>(epoch * epoch_cycles);
    for (double clock = epoch_start_;
         !waiting_.empty() && resident_ < setup_.occupancy.blocks_per_sm;
         clock += cycles_between_blocks) {
        start(waiting_.front(), clock);
        waiting_.pop_front();
    }
    if (resident_ == 0) return 0;
    pipe_.send_to(outbox);
    return run(*this, bench);
}

Count Sm::run_warps(Sm& sm, Workbench& bench) {
    // Passing over a slot, rather than clearing it first, keeps the loads from waiting for a store.
    const auto least = [&](QueueKey except = not_queued) {
        QueueKey key = not_queued;
        for (const QueueKey other : sm.queue_)
            key = std::min(key, other | (not_queued * QueueKey{other == except}));
        return key;
    };
    for (unsigned slot = 0; slot < sm.warps_.size(); ++slot) {
        if (sm.queue_[slot] != not_queued) sm.queue_[slot] = sm.key_of(slot);
    }
    constexpr QueueKey end = epoch_cycles * most_warps;
    Count steps = 0;
    for (QueueKey next = least(); next < end;) {
        const unsigned slot = next % most_warps;
        WarpSlot& warp = sm.warps_[slot];
        BlockSlot& owner = *warp.owner;
        next = least(next);
        sm.queue_[slot] = not_queued;
        const QueueKey next_clock = std::min(next, end) / most_warps;
        Turn turn(sm, slot, sm.epoch_start_ + next_clock, bench);
        steps -= owner.block.steps;
        const Stop stop = turn.take();
        steps += owner.block.steps;
        if (stop == Stop::paused || stop == Stop::spinning) {
            sm.queue_[slot] = sm.key_of(slot);
            next = std::min(next, sm.queue_[slot]);
        }
        if (stop == Stop::finished) owner.end.extend_to(warp.now.chain);
        if (const WarpMask released = owner.block.take_released(); released.any()) {
            sm.release(released, slot);
            next = least();
        }
        if (owner.block.is_finished()) sm.finish(owner);
    }
    return steps;
}

void Sm::release(WarpMask released, unsigned opener) {
    const double barrier_latency = 10 + 2 * released.count();
    const unsigned first = opener - warps_[opener].warp->index_in_block();
    Moment opening = warps_[opener].now;
    for (const unsigned index : released) opening.wait_for(warps_[first + index].now);
    opening.advance(barrier_latency);
    for (const unsigned index : released) {
        warps_[first + index].now = opening;
        queue_[first + index] = key_of(first + index);
    }
}

void Sm::finish(BlockSlot& block) {
    const auto weight = static_cast<double>(block.weight);
    sums_.chains.add(block.end, weight);
    sums_.work += weight * block.work;
    sums_.longest_chain = std::max(sums_.longest_chain, block.end.length);
    sums_.heaviest_work = std::max(sums_.heaviest_work, block.work);
    ++sums_.finished;
    block.in_use = false;
    --resident_;
}

}  // namespace warpcost
