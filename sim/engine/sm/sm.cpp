#include "sim/engine/sm/sm.hpp"

#include <algorithm>

#include "base/system/vectorised.hpp"
#include "sim/engine/sm/turn.hpp"

namespace warpcost {

Sm::Sm(const SmSetup& setup, unsigned index)
    : setup_(setup), index_(index), pipe_(setup.card, setup.occupancy.carve_out) {
    const Program& program = setup.grid.program;
    if (!program.scripts.empty()) scoreboards_per_warp_ = unawaited_scoreboard + 1;
    for (const std::uint32_t access : program.accesses) {
        scoreboards_per_warp_ =
            std::max(scoreboards_per_warp_, program.steps[access].scoreboard + 1U);
    }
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
        due_[place * warps + index] = warp.now.clock;
        ready_ |= std::uint64_t{1} << (place * warps + index);
    }
    std::fill_n(scoreboards_.begin() + std::ptrdiff_t{place} * warps * scoreboards_per_warp_,
                warps * scoreboards_per_warp_, Moment{});
    slot.warps = (~std::uint64_t{0} >> (most_warps - warps)) << (place * warps);
    by_age_.push_back(slot.warps);
    ++resident_;
}

std::optional<Count> Sm::oldest_block() const {
    std::optional<Count> oldest;
    for (const auto& slot : blocks_) {
        if (slot->in_use) oldest = std::min(oldest.value_or(~Count{0}), slot->block.number());
    }
    return oldest;
}

/// Warps that L1 has kept waiting for long go oldest first. If it is the way to L2 that holds them
/// up, their answers come in the order of asking.
double Sm::overdue_before() const {
    constexpr double long_wait = 512;
    const bool port_has_room = pipe_.drained_at() < pipe_free_ + 0.9 * port_backlog;
    return port_has_room ? pipe_free_ - long_wait : 0;
}

unsigned Sm::oldest_of(std::uint64_t warps) const {
    for (const std::uint64_t block : by_age_) {
        if ((warps & block) != 0) return std::countr_zero(warps & block);
    }
    return std::countr_zero(warps);
}

void Sm::make_ready(unsigned slot, Agenda& agenda) {
    ready_ |= std::uint64_t{1} << slot;
    due_[slot] = warps_[slot].now.clock;
    agenda.add(slot, due_[slot] - epoch_start_);
}

Count Sm::advance(Count epoch, Workbench& bench, Outbox& outbox) {
    constexpr double cycles_between_blocks = 64;
    static const auto run = vectorised<run_warps>();
    epoch_start_ = static_cast<double>(epoch * Agenda::cycles);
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
    Agenda agenda;
    for (std::uint64_t left = sm.ready_; left != 0; left &= left - 1) {
        const unsigned slot = std::countr_zero(left);
        agenda.add(slot, sm.due_[slot] - sm.epoch_start_);
    }
    Count steps = 0;
    while (!agenda.is_empty()) {
        const double horizon = sm.overdue_before() - sm.epoch_start_;
        if (horizon >= Agenda::cycles) break;
        const unsigned slot = sm.oldest_of(agenda.due_by(horizon));
        agenda.remove(slot);
        WarpSlot& warp = sm.warps_[slot];
        BlockSlot& owner = *warp.owner;
        sm.ready_ &= ~(std::uint64_t{1} << slot);
        Turn turn(sm, slot, sm.epoch_start_ + agenda.next_due(), bench);
        steps -= owner.block.steps;
        const Stop stop = turn.take();
        steps += owner.block.steps;
        // Or warps that poll could keep the pipe from the younger one that they are waiting for.
        if (stop == Stop::spinning) warp.now.clock += 2 * Agenda::cycles;
        if (stop == Stop::paused || stop == Stop::spinning) sm.make_ready(slot, agenda);
        if (stop == Stop::finished) owner.end.extend_to(warp.now.chain);
        if (const WarpMask released = owner.block.take_released(); released.any())
            sm.release(released, slot, agenda);
        if (owner.block.is_finished()) sm.finish(owner);
    }
    return steps;
}

void Sm::release(WarpMask released, unsigned opener, Agenda& agenda) {
    const double barrier_latency = 10 + 2 * released.count();
    const unsigned first = opener - warps_[opener].warp->index_in_block();
    Moment opening = warps_[opener].now;
    for (const unsigned index : released) opening.wait_for(warps_[first + index].now);
    opening.advance(barrier_latency);
    for (const unsigned index : released) {
        warps_[first + index].now = opening;
        make_ready(first + index, agenda);
    }
}

void Sm::finish(BlockSlot& block) {
    const auto weight = static_cast<double>(block.weight);
    sums_.chains.add(block.end, weight);
    sums_.work += weight * block.work;
    sums_.longest_chain = std::max(sums_.longest_chain, block.end.length);
    sums_.heaviest_work = std::max(sums_.heaviest_work, block.work);
    block.in_use = false;
    std::erase(by_age_, block.warps);
    --resident_;
}

}  // namespace warpcost
