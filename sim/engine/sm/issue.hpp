#pragma once

#include "sim/engine/sm/sm.hpp"

namespace warpcost::sim {

/// One warp's time at its scheduler. It goes through the warp's events until another is due first,
/// or the warp has to wait.
class Sm::Issue {
public:
    /// `is_admitted` if it has waited for room in a queue, and now has some.
    Issue(Sm& sm, unsigned slot, bool is_admitted, ThreadContext& context)
        : sm_(sm),
          timing_(sm.timing_),
          activity_(sm.activity_),
          warp_(sm.warps_[slot]),
          context_(context),
          slot_(slot),
          is_admitted_(is_admitted) {}

    /// Returns the work that this was.
    Count run() {
        for (;; ++steps_) {
            const Event& event = *warp_.next;
            // These concern no other warp, and so need not be in order with theirs.
            const bool is_private =
                event.kind == Event::Kind::await || event.kind == Event::Kind::refill;
            if (!is_private && !is_admitted_ && sm_.ready_.comes_later(warp_.now)) {
                sm_.schedule(slot_, warp_.now);
                return steps_;
            }
            ++warp_.next;
            if (!take(event)) return steps_;
        }
    }

private:
    /// False if the warp cannot go on.
    bool take(const Event& event) {
        switch (event.kind) {
            case Event::Kind::compute: return compute(sm_.runs_[event.amount]);
            case Event::Kind::await: return await_scoreboards(event.amount);
            case Event::Kind::shared: return use_shared_memory(event);
            case Event::Kind::global: return use_global_memory(event);
            case Event::Kind::refill:
            case Event::Kind::resume: steps_ += sm_.interpret(slot_, context_); return true;
            default: return take_rare(event);
        }
    }

    [[gnu::noinline]] bool take_rare(const Event& event);

    bool compute(const RunCost& cost) {
        InstructionQueue& scheduler = warp_.sub_core->scheduler;
        if (!enter(scheduler)) return false;
        if (cost.code_end > sm_.fetched_code_) {
            const Cycles work = timing_.instruction_fetch * cost.instructions;
            sm_.fetched_code_ = cost.code_end;
            sm_.stall(warp_, sm_.instruction_fetch_.serve(warp_.now, work) + work - cost.alone,
                      Stall::no_instruction);
        }
        const SubCore::Waits waits = warp_.sub_core->issue(warp_.now, cost);
        call_next(scheduler);
        warp_.now += cost.alone + waits.for_issue + waits.for_pipes;
        activity_.instructions += cost.instructions * warp_.weight;
        activity_.stalls[Stall::not_selected] += waits.for_issue * warp_.weight;
        const Stall for_memory =
            warp_.next->kind == Event::Kind::global ? Stall::lg_throttle : Stall::mio_throttle;
        activity_.stalls[waits.is_for_memory ? for_memory : Stall::math_pipe_throttle] +=
            waits.for_pipes * warp_.weight;
        return true;
    }

    bool await_scoreboards(std::uint64_t mask) {
        Completion latest;
        for (; mask != 0; mask &= mask - 1) {
            const Completion& counted = warp_.scoreboards[std::countr_zero(mask)];
            if (counted.pending != 0) return await(counted);
            if (counted.time.value > latest.time.value) latest = counted;
        }
        return await(latest);
    }

    bool await(const Completion& work) {
        if (work.pending != 0) {
            --warp_.next;
            sm_.blocked_ |= std::uint64_t{1} << slot_;
            return false;
        }
        if (work.stall == Stall::long_scoreboard && work.time - warp_.now > timing_.l2_latency / 2)
            activity_.round_trips += warp_.weight;
        sm_.stall(warp_, work.time, work.stall, work.site);
        return true;
    }

    /// False if it is full. One of the warps that then wait for it stands in the ready queue for
    /// all.
    bool enter(InstructionQueue& queue) {
        if (std::exchange(is_admitted_, false)) return true;
        const Cycles room = sm_.room_in(queue, *warp_.sub_core);
        if (queue.throttled == 0 && room.value <= warp_.now.value) return true;
        --warp_.next;
        warp_.throttled_by = &queue;
        if (queue.throttled == 0) sm_.schedule(slot_, room);
        queue.throttled |= std::uint64_t{1} << slot_;
        return false;
    }

    void leave(InstructionQueue& queue, const Event& event, Cycles time, Stall stall) {
        queue.push(time);
        warp_.drained = later(warp_.drained, time);
        if (Completion* operands = scoreboard(event.operand_scoreboard, event.site, stall))
            operands->include(time + timing_.operand_latency);
        call_next(queue);
    }

    void call_next(const InstructionQueue& queue) {
        if (queue.throttled != 0)
            sm_.schedule(std::countr_zero(queue.throttled),
                         later(warp_.now, sm_.room_in(queue, *warp_.sub_core)));
    }

    Completion* scoreboard(std::uint8_t number, SiteId site, Stall stall) const {
        if (number == no_scoreboard) return nullptr;
        Completion& counted = warp_.scoreboards[number];
        counted.site = site;
        counted.stall = stall;
        return &counted;
    }

    /// Below cc 5.0, an access is issued again for each further wavefront.
    void replay(unsigned wavefronts, SiteId site) {
        const Cycles each = sm_.setup_.card.l1.replay;
        if (wavefronts > 1 && each > Cycles{})
            sm_.stall(warp_, warp_.now + each * (wavefronts - 1), Stall::short_scoreboard, site);
    }

    /// Of an access to this SM's shared memory or another's, or a shuffle.
    bool use_shared_memory(const Event& event) {
        const bool is_remote = event.kind == Event::Kind::remote;
        const Stall stall = is_remote ? Stall::long_scoreboard : Stall::short_scoreboard;
        InstructionQueue& queue = is_remote ? warp_.sub_core->global : warp_.sub_core->shared;
        if (!enter(queue)) return false;
        const Cycles work =
            later(timing_.shared_wavefront * event.detail, timing_.memory_instruction);
        Cycles start = sm_.unit_.use_banks(warp_.now, work, warp_.weight);
        Cycles latency = sm_.unit_.latency_of(timing_.shared_latency, work);
        if (is_remote) {
            start = later(start, sm_.unit_.reach_peer(warp_.now, event.amount, warp_.weight));
            latency = timing_.remote_latency;
        }
        const Cycles left = std::exchange(start, later(start, sm_.unit_.behind_global(warp_.now)));
        warp_.banks_done = start + work;
        warp_.drained = later(warp_.drained, start);
        activity_.shared.add(latency, start - warp_.now, warp_.weight);
        if (Completion* result = scoreboard(event.scoreboard, event.site, stall))
            result->include(start + latency);
        leave(queue, event, left, stall);
        replay(event.detail, event.site);
        return true;
    }

    bool use_global_memory(const Event& event) {
        const TracedRequest& traced = warp_.requests[event.amount];
        InstructionQueue& queue = warp_.sub_core->global;
        if (!traced.is_bulk && !enter(queue)) return false;
        const Assignment& block = warp_.block->assignment;
        PipeRequest request{
            {{warp_.lines + traced.first_line, traced.lines},
             traced.is_local ? local_storage() : block.replay.origin_of(traced)},
            traced,
            traced.first_passes == no_index ? nullptr : &warp_.trace->passes[traced.first_passes],
            event.site,
            block.weight * warp_.loop_weight};
        if (traced.kind.is_answered && (traced.is_bulk || traced.is_asynchronous)) {
            request.waiter = &asynchronous().open_copies();
            request.waiter->site = event.site;
        } else if (traced.kind.is_answered) {
            request.waiter = scoreboard(event.scoreboard, event.site, Stall::long_scoreboard);
        }
        if (traced.route == Route::store) request.interleaved = warps_that_store_in_turn(queue);
        request.block = block.block;
        request.copy = sm_.copy_seen_by(*warp_.block, request.line(request.lines.front()));
        request.gpc = sm_.parts_ == 1 ? sm_.gpc_ : request.copy;
        steps_ += traced.lines;
        warp_.next_request = event.amount + 1;
        warp_.next_line = traced.first_line + traced.lines;
        warp_.prefetch();
        if (traced.is_bulk) {
            sm_.unit_.copy_in_bulk(warp_.now, request, context_.stats);
        } else {
            const Cycles start = sm_.unit_.access(warp_.now, request, context_.stats);
            if (traced.route == Route::store) warp_.sub_core->last_store = start;
            leave(queue, event, start, Stall::long_scoreboard);
            replay(traced.data_wavefronts, event.site);
        }
        return true;
    }

    /// An L1 that is backed up takes from each sub-core's queue in turn. Where many warps of one
    /// block wait for room in a queue, up to three of them get it in turn too.
    unsigned warps_that_store_in_turn(const InstructionQueue& queue) const {
        constexpr Cycles backed_up{128};
        const auto has_store_waiting = [&](const SubCore& other) {
            return &other == warp_.sub_core || other.last_store > warp_.now + backed_up;
        };
        const unsigned waiting = std::popcount(queue.throttled & warp_.block->unfinished);
        return std::ranges::count_if(sm_.sub_cores_, has_store_waiting) *
               std::min(3U, 1 + waiting / 2);
    }

    /// Each place for a warp has its own local memory, which the warps that follow it reuse.
    LineIndex local_storage() const {
        constexpr std::uint64_t lines_per_word = warp_size * 4 / line_bytes;
        const std::uint64_t lines =
            (sm_.setup_.grid.program.local_bytes.value + 3) / 4 * lines_per_word;
        return {line_of({local_window}).value +
                (std::uint64_t{sm_.index_} * most_warps + slot_) * lines};
    }

    AsynchronousWork& asynchronous() {
        if (!warp_.asynchronous) warp_.asynchronous = std::make_unique<AsynchronousWork>();
        return *warp_.asynchronous;
    }

    std::span<const std::uint16_t> numbers_of(const Event& event) const;
    bool swap(const Event& event);
    bool read_constants(const Event& event);
    void start_product(Count products);
    void fence(FenceScope scope);
    bool use_mbarrier(const Event& event);
    Cycles& cluster_barrier();

    Sm& sm_;
    const Timing& timing_;
    SmActivity& activity_;
    WarpSlot& warp_;
    ThreadContext& context_;
    unsigned slot_;
    bool is_admitted_;
    Count steps_ = 0;
};

}  // namespace warpcost::sim
