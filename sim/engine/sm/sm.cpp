#include "sim/engine/sm/sm.hpp"

#include <algorithm>

#include "base/threads/vectorised.hpp"
#include "sim/engine/sm/issue.hpp"
#include "sim/engine/sm/live_block.hpp"

namespace warpcost::sim {
namespace {

constexpr Event first_event{Event::Kind::resume};

template <class Visit>
void for_each_warp(std::uint64_t warps, Visit visit) {
    for (; warps != 0; warps &= warps - 1) visit(static_cast<unsigned>(std::countr_zero(warps)));
}

/// A warp that exits frees its room at once, and a block starts as soon as there is enough. So an
/// SM can hold more blocks than its occupancy says. An H100 does not do that with the largest
/// blocks.
unsigned most_blocks_on_sm(const SmSetup& setup) {
    const bool waits_for_whole_blocks = setup.grid.cluster_size > 1 || setup.loops.interval != 0 ||
                                        setup.occupancy.warps_per_block > warp_size / 2;
    return waits_for_whole_blocks ? setup.occupancy.blocks_per_sm
                                  : setup.occupancy.blocks_with_fewer_warps;
}

}  // namespace

Sm::Sm(const SmSetup& setup, std::span<const RunCost> runs, const SliceMap& map, unsigned index,
       unsigned gpc)
    : setup_(setup),
      timing_(setup.card.timing),
      runs_(runs),
      index_(index),
      gpc_(gpc),
      parts_(setup.parts()),
      unit_(setup.card, map, setup.occupancy.carve_out, setup.is_warm, activity_),
      constants_(setup.card, setup.is_warm, activity_),
      fetched_code_(setup.is_warm ? no_index : 0),
      next_due_(never),
      sub_cores_(setup.card.limits.register_partitions, SubCore(setup.card)),
      blocks_(most_blocks_on_sm(setup)),
      warps_(std::size_t{setup.occupancy.blocks_per_sm} * setup.occupancy.warps_per_block),
      free_slots_(~std::uint64_t{0} >> (most_warps - warps_.size())) {
    const std::size_t scoreboards = setup.grid.program.scoreboard_count;
    scoreboards_.resize(warps_.size() * scoreboards);
    for (std::size_t slot = 0; slot < warps_.size(); ++slot) {
        WarpSlot& warp = warps_[slot];
        warp.sub_core = &sub_cores_[slot % sub_cores_.size()];
        warp.scoreboards = &scoreboards_[slot * scoreboards];
    }
}

Sm::~Sm() = default;

void Sm::start(unsigned place, const Assignment& assignment, Cycles time) {
    const std::size_t number =
        !frees_room_by_warp()
            ? place
            : std::ranges::find(blocks_, 0, &BlockSlot::unfinished) - blocks_.begin();
    if (assignment.replay.trace == nullptr) {
        if (!blocks_[number].live) {
            const auto cluster = std::make_shared<Cluster>(setup_.grid, index_);
            for (unsigned rank = 0; rank < peers_.size(); ++rank)
                peers_[rank]->blocks_[number].live = std::make_unique<LiveBlock>(cluster, rank);
        }
        blocks_[number].live->cluster().start(assignment.block);
    }
    if (frees_room_by_warp()) held_places_.push_back(place);
    for (Sm* peer : peers_) peer->start_block(peer->blocks_[number], assignment, time);
}

/// Warps are dealt to the sub-cores in turn, as far as those have room.
unsigned Sm::take_free_slot() {
    for (;;) {
        const unsigned sub_core =
            std::exchange(next_sub_core_, (next_sub_core_ + 1) % sub_cores_.size());
        for (unsigned slot = sub_core; slot < warps_.size(); slot += sub_cores_.size()) {
            if ((free_slots_ >> slot & 1) == 0) continue;
            free_slots_ &= ~(std::uint64_t{1} << slot);
            return slot;
        }
    }
}

void Sm::start_block(BlockSlot& block, const Assignment& assignment, Cycles time) {
    block.assignment = assignment;
    // The first wave fills one GPC after another, and a scale model's are half the size. Later
    // blocks go wherever one has ended.
    constexpr Count in_later_waves = 3;
    const Count neighbours_in_gpc = started_++ < setup_.occupancy.blocks_per_sm
                                        ? 2 * Count{setup_.card.l2.sms_per_group}
                                        : in_later_waves;
    block.draw =
        static_cast<double>(scramble(assignment.block / neighbours_in_gpc) >> 40) * 0x1p-24;
    block.stopped = block.released = block.woken = 0;
    const BlockTrace* trace = assignment.replay.trace;
    if (trace == nullptr) block.live->start(assignment.weight);
    for (unsigned index = 0; index < setup_.occupancy.warps_per_block; ++index) {
        const unsigned slot = block.slots[index] = take_free_slot();
        block.unfinished |= std::uint64_t{1} << slot;
        WarpSlot& warp = warps_[slot];
        warp.block = &block;
        warp.index = index;
        warp.now = time + timing_.warp_interval * index;
        if (trace != nullptr) warp.follow(*trace);
        warp.next = trace == nullptr ? &first_event : &trace->events[trace->first_events[index]];
        warp.weight = static_cast<double>(assignment.weight);
        warp.loop_weight = 1;
        warp.skipped = {};
        warp.cluster_arrivals = 0;
        postpone(slot, warp.now);
    }
    by_age_.push_back(&block);
}

/// On the few SMs of a scale model, blocks that use the same lines meet far more often than on the
/// card. So each draws one of several copies of them, and only those with the same copy hit each
/// other's lines in L1 or share a request.
unsigned Sm::copy_seen_by(const BlockSlot& block, LineIndex line) const {
    for (const SharedLines& lines : setup_.shared_lines) {
        if (line >= lines.first && line <= lines.last)
            return static_cast<unsigned>(block.draw * parts_ / lines.sharers_at_once);
    }
    return 0;
}

std::optional<Count> Sm::oldest_cluster() const {
    std::optional<Count> oldest;
    for (const BlockSlot& slot : blocks_) {
        if (slot.unfinished != 0)
            oldest = std::min(oldest.value_or(~Count{0}), slot.assignment.block);
    }
    return oldest;
}

void Sm::add_steps_of_blocks(std::vector<Count>& steps) const {
    for (const BlockSlot& block : blocks_) {
        if (block.live) steps.push_back(block.live->block().steps);
    }
}

void Sm::reweigh(Count weight) {
    for (BlockSlot* block : by_age_) {
        block->assignment.weight = weight;
        block->live->reweigh(weight);
    }
    for (WarpSlot& warp : warps_) warp.weight = static_cast<double>(weight);
}

void Sm::retry_blocked_warps(Cycles now) {
    for_each_warp(std::exchange(blocked_, 0), [&](unsigned slot) { postpone(slot, now); });
}

Count Sm::advance(const Epoch& epoch, ThreadContext& context) {
    static const auto run = vectorised<run_warps>();
    epoch_ = epoch;
    ready_.begin(epoch);
    if (peers_.size() > 1) {
        for (BlockSlot& block : blocks_) {
            if (block.unfinished == 0) continue;
            block.woken |= block.slots_of(block.live->block().take_woken());
            let_go(block, epoch.start);
        }
    }
    if (next_due_.value < epoch.end().value) {
        next_due_ = never;
        const std::uint64_t warps = std::exchange(postponed_, 0);
        for_each_warp(warps, [&](unsigned slot) { schedule(slot, due_[slot]); });
        // The other SMs have pushed this one out of the processor's own caches.
        const std::size_t scoreboards = scoreboards_.size() / warps_.size();
        for_each_warp(warps & ~postponed_, [&](unsigned slot) {
            prefetch_line(&warps_[slot].now);
            prefetch_line(&warps_[slot].drained);
            prefetch_line(&scoreboards_[slot * scoreboards]);
            prefetch_line(&scoreboards_[slot * scoreboards + sass::scoreboard_count - 1]);
        });
        for_each_warp(warps & ~postponed_, [&](unsigned slot) { warps_[slot].prefetch(); });
    }
    return ready_.is_empty() ? 0 : run(*this, context);
}

Count Sm::run_warps(Sm& sm, ThreadContext& context) {
    Count steps = 0;
    while (!sm.ready_.is_empty()) {
        unsigned slot = sm.ready_.take();
        const bool is_throttled = sm.warps_[slot].throttled_by != nullptr;
        if (is_throttled) {
            const std::optional<unsigned> admitted = sm.admit(slot);
            if (!admitted) continue;
            slot = *admitted;
        }
        steps += 1 + Issue(sm, slot, is_throttled, context).run();
    }
    return steps;
}

/// Of the warps that wait for room where this one does, the oldest gets it. That keeps fewer warps'
/// lines in the caches while L1 is backed up.
std::optional<unsigned> Sm::admit(unsigned slot) {
    InstructionQueue& queue = *warps_[slot].throttled_by;
    const SubCore& sub_core = *warps_[slot].sub_core;
    const Cycles due = due_[slot];
    if (const Cycles room = room_in(queue, sub_core); room.value > due.value) {
        schedule(slot, room);
        return std::nullopt;
    }
    slot = oldest_of(queue.throttled);
    queue.throttled &= ~(std::uint64_t{1} << slot);
    WarpSlot& warp = warps_[slot];
    warp.throttled_by = nullptr;
    stall(warp, due, queue.reason, warp.next->site);
    return slot;
}

unsigned Sm::oldest_of(std::uint64_t warps) const {
    for (const BlockSlot* block : by_age_) {
        if ((warps & block->unfinished) != 0) return std::countr_zero(warps & block->unfinished);
    }
    return std::countr_zero(warps);
}

[[gnu::noinline]] Count Sm::interpret(unsigned slot, ThreadContext& context) {
    WarpSlot& warp = warps_[slot];
    BlockSlot& block = *warp.block;
    Block& executed = block.live->block();
    const Count steps_before = executed.steps;
    warp.follow(block.live->interpret(warp.index, setup_, context));
    warp.next = warp.trace->events.data();
    block.released |= block.slots_of(executed.take_released());
    block.woken |= block.slots_of(executed.take_woken());
    let_go(block, warp.now);
    return executed.steps - steps_before;
}

void Sm::stop(unsigned slot, Stall reason) {
    WarpSlot& warp = warps_[slot];
    warp.stopped_for = reason;
    warp.block->stopped |= std::uint64_t{1} << slot;
    let_go(*warp.block, warp.now);
}

void Sm::let_go(BlockSlot& block, Cycles now) {
    // A block that is played from a trace has only barriers for all its warps.
    if (block.assignment.replay.trace != nullptr && block.stopped == block.unfinished)
        block.released = block.stopped;
    if (block.released != 0 && (block.released & ~block.stopped) == 0) open_barrier(block, now);
    const std::uint64_t woken = block.woken & block.stopped;
    block.woken &= ~woken;
    block.stopped &= ~woken;
    for_each_warp(woken, [&](unsigned slot) {
        stall(warps_[slot], now, warps_[slot].stopped_for);
        schedule(slot, warps_[slot].now);
    });
}

void Sm::open_barrier(BlockSlot& block, Cycles now) {
    const std::uint64_t released = std::exchange(block.released, 0);
    block.stopped &= ~released;
    Cycles most_skipped;
    bool is_in_sampled_loop = false;
    for_each_warp(released, [&](unsigned slot) {
        now = later(now, warps_[slot].now);
        most_skipped = later(most_skipped, warps_[slot].skipped);
        is_in_sampled_loop |= warps_[slot].loop_weight != 1;
    });
    for_each_warp(released, [&](unsigned slot) {
        WarpSlot& warp = warps_[slot];
        stall(warp, now + timing_.barrier_latency, Stall::barrier);
        // It would also have waited for the iterations that only the others have skipped.
        if (!is_in_sampled_loop && warp.skipped < most_skipped / 2) warp.skipped = most_skipped;
        schedule(slot, warp.now);
    });
}

void Sm::finish(unsigned slot) {
    WarpSlot& warp = warps_[slot];
    BlockSlot& block = *warp.block;
    block.unfinished &= ~(std::uint64_t{1} << slot);
    let_go(block, warp.now);
    warp.note_skipped_time();
    free_slots_ |= std::uint64_t{1} << slot;
    if (block.unfinished == 0) std::erase(by_age_, &block);

    if (frees_room_by_warp()) return offer_room(last_exit_ = later(last_exit_, warp.now));

    std::vector<SampledEnd>& ends = in_peer(0, block).ends;
    ends.push_back({warp.now, warp.skipped});
    if (ends.size() < peers_.size() * setup_.occupancy.warps_per_block) return;
    peers_.front()->vacancies.push_back(
        {peers_.front()->index_, static_cast<unsigned>(&block - blocks_.data()), end_of_all(ends)});
    ends.clear();
}

void Sm::offer_room(Cycles now) {
    const Occupancy& occupancy = setup_.occupancy;
    const std::size_t running = warps_.size() - std::popcount(free_slots_);
    while (running + occupancy.warps_per_block <= held_places_.size() * occupancy.warps_per_block &&
           by_age_.size() + occupancy.blocks_per_sm < blocks_.size() + held_places_.size()) {
        vacancies.push_back({index_, held_places_.front(), {now, {}}});
        held_places_.pop_front();
    }
}

}  // namespace warpcost::sim
