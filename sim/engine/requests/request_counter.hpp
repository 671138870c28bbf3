#pragma once

#include "sim/engine/requests/thread_context.hpp"
#include "sim/exec/interpreter.hpp"

namespace warpcost::sim {

/// What a RequestCounter keeps of a warp while that is paused.
struct CountedWarp {
    RunningWarp* running = nullptr;
    Count block_weight = 1;
    Count weight = 1;           ///< With that of the iteration.
    std::uint64_t awaited = 0;  ///< Scoreboards whose wait has been put off.
    unsigned unrolled_iteration = 0;
    bool is_at_op = false;  ///< The events that lead up to its next op have been told.
    bool waits_for_order = false;
    bool sleeps_at_cluster = false;
    LoopSkipper skipper;

    void start(Count weight_of_block) {
        block_weight = weight = weight_of_block;
        awaited = unrolled_iteration = 0;
    }
};

/// Watches the interpreter run one warp. It counts what the warp does, samples its long loops, and
/// tells `Sink` all that takes time.
template <class Sink>
class RequestCounter : public Unobserved {
public:
    RequestCounter(CountedWarp& warp, const SmSetup& setup, ThreadContext& context, Sink& sink)
        : warp_(warp), setup_(setup), context_(context), sink_(sink) {}

    bool pauses_before(const Op& op) {
        if (std::exchange(warp_.is_at_op, false)) return false;
        const OpTiming& timing = timing_of(op);
        sink_.add(timing.lead_in);
        // Between the two halves of a copy, or in a bundle, the thread's own state is in use.
        if (!sink_.is_ahead(timing.is_ordered) || is_copying_ || context_.bundles.is_recording())
            return false;
        warp_.waits_for_order = timing.is_ordered;
        return warp_.is_at_op = true;
    }

    void on_request(const Op& op, const Request& request) {
        const Issuer issuer = current_issuer();
        const auto access = [&] { return as_costed(op, request, issuer); };
        const RequestPattern pattern = setup_.rewrite.moves(op.id) || !setup_.uses_fast_paths
                                           ? pattern_of(op, access())
                                           : context_.patterns.find(op, request);
        const SiteId site = context_.stats.enter(op, request, pattern, issuer, access);
        if (request.space == Space::constant) {
            note_extents_by_lane(request);
            return sink_.add_constant(
                event_of(op, Event::Kind::constant, site, pattern.cost->transactions), request);
        }
        if (pattern.lines.empty()) return use_shared_memory(op, request, site, *pattern.cost);

        if (request.space != Space::local) note_extent(request, pattern);
        const bool lanes_meet = op.kind == Kind::atomic &&
                                pattern.cost->requested_bytes > pattern.cost->useful_bytes &&
                                !setup_.coalescer.joins(request.aggregation(op), request.space);
        const Route route = route_of(op, request.space);
        sink_.add_global(event_of(op, Event::Kind::global, site, 0),
                         {op, request, pattern, route, lanes_meet});
        is_copying_ = op.memory().is_asynchronous && !op.memory().is_bulk() &&
                      route == Route::uncached_load && !setup_.rewrite;
        if (is_copying_) context_.copy.note_source(request);
    }

    bool on_bundle(const Op& op, LaneMask active) {
        if (!setup_.uses_fast_paths) return false;
        const BundleMemo::Entry* known = context_.bundles.repeat(
            op, *warp_.running, active, current_issuer(), context_.stats, bool(setup_.rewrite));
        if (known == nullptr) return false;
        for (const Op* member = &op; const Event& event : known->events) {
            sink_.add(timing_of(*++member).lead_in);
            sink_.add(event);
        }
        return true;
    }

    void on_mbarrier(const Op& op, const Request& request, bool ends_phase) {
        const Block& holder = request.peer != nullptr ? *request.peer : warp_.running->block();
        Event event{.kind = op.kind == Kind::load         ? Event::Kind::mbarrier_wait
                            : op.memory().is_asynchronous ? Event::Kind::mbarrier_signal
                                                          : Event::Kind::mbarrier_arrive,
                    .detail = static_cast<std::uint16_t>(holder.rank()),
                    .amount = request.address(request.lanes.first())};
        sink_.add(event);
        event.kind = Event::Kind::mbarrier_phase;
        if (ends_phase) sink_.add(event);
    }

    void on_wait(const Op& op) {
        warp_.awaited |= op.immediate;
        // In a loop that ptxas unrolls, the loads of several iterations are in flight together.
        if (warp_.unrolled_iteration + 1 >= timing_of(op).overlap) settle();
    }

    void on_count(const Op& op) {
        context_.stats.basic_block_counts[op.id] += warp_.weight;
        context_.stats.simulated_instructions += op.source->issue_count;
    }

    bool on_jump(const Op& op, LaneMask taken) {
        on_count(op);
        if (timing_of(op).overlap > 1 &&
            (++warp_.unrolled_iteration >= timing_of(op).overlap || taken.none())) {
            warp_.unrolled_iteration = 0;
            settle();
        }
        if (setup_.loops.applies_to(op)) sample_loop(op, taken);
        return false;
    }

    void on_other(const Op& op) {
        const auto tell = [&](Event::Kind kind) {
            sink_.add(Event{.kind = kind, .amount = op.immediate});
        };
        warp_.sleeps_at_cluster = op.kind == Kind::await_cluster;
        switch (op.kind) {
            case Kind::fence: return tell(Event::Kind::fence);
            case Kind::commit_copies: return tell(Event::Kind::commit_copies);
            case Kind::await_copies: return tell(Event::Kind::await_copies);
            case Kind::start_product: return tell(Event::Kind::start_product);
            case Kind::commit_products: return tell(Event::Kind::commit_products);
            case Kind::await_products: return tell(Event::Kind::await_products);
            case Kind::cluster_arrive: return tell(Event::Kind::cluster_arrive);
            default: return;
        }
    }

private:
    const OpTiming& timing_of(const Op& op) const { return setup_.grid.program.timing_of(op); }

    Event event_of(const Op& op, Event::Kind kind, SiteId site, Count detail) const {
        const OpTiming& timing = timing_of(op);
        return {kind, timing.scoreboard, timing.operand_scoreboard, site,
                static_cast<std::uint16_t>(detail)};
    }

    /// Shared memory has no such atomic, so ptxas makes it of loads and compare-and-swaps.
    static bool is_loop_in_shared_memory(const MemoryOperand& memory) {
        const bool swaps =
            memory.atomic == AtomicKind::exchange || memory.atomic == AtomicKind::compare_and_swap;
        return memory.adds_floats || (memory.element_bytes == 8 && !swaps);
    }

    Route route_of(const Op& op, Space space) const {
        if (op.memory().operation == Operation::store) return Route::store;
        if (op.memory().operation != Operation::load) return Route::update;
        if (!setup_.coalescer.is_cached_in_l1(space, op.memory().hint)) return Route::uncached_load;
        return op.memory().hint == CacheHint::read_only || space == Space::texture
                   ? Route::read_only_load
                   : Route::cached_load;
    }

    Issuer current_issuer() const {
        const Block& block = warp_.running->block();
        return {block.number(), warp_.running->index_in_block(), block.steps, warp_.weight};
    }

    WarpAccess as_costed(const Op& op, const Request& request, const Issuer& issuer) const {
        WarpAccess access = request.as_access(op);
        setup_.rewrite(op.id, issuer.block, issuer.warp, access);
        return access;
    }

    RequestPattern pattern_of(const Op& op, const WarpAccess& access) {
        return setup_.uses_fast_paths ? context_.patterns.find(op, access)
                                      : context_.patterns.compute(access);
    }

    void note_extents_by_lane(const Request& request) {
        const bool is_uniform = request.is_affine && request.stride == 0;
        for (const unsigned lane :
             is_uniform ? LaneMask::only(request.lanes.first()) : request.lanes) {
            const std::uint64_t address = request.address(lane);
            const std::uint32_t buffer =
                request.spans_buffers ? setup_.grid.memory.find(address, 1).value_or(request.target)
                                      : request.target;
            context_.stats.touch(buffer, line_of({address}), line_of({address}));
        }
    }

    void note_extent(const Request& request, const RequestPattern& pattern) {
        if (request.spans_buffers) {
            context_.stats.requests_across_buffers += warp_.weight;
            return note_extents_by_lane(request);
        }
        LineIndex lowest = pattern.line(pattern.lines.front());
        LineIndex highest = pattern.line(pattern.lines.back());
        if (lowest > highest) std::swap(lowest, highest);
        if (!request.is_affine) {
            for (const LineUse& use : pattern.lines) {
                lowest = std::min(lowest, pattern.line(use));
                highest = std::max(highest, pattern.line(use));
            }
        }
        context_.stats.touch(request.target, lowest, highest);
    }

    /// The sectors that cross the network between SMs. An atomic's go once for each lane that has
    /// to wait for another, and also come back, which on a Hopper card makes them 7/4 as slow.
    static Count crossings_of(const Op& op, const Request& request) {
        PerLane<std::uint64_t> sectors;
        const unsigned lanes = request.lanes.count();
        for (unsigned count = 0; const unsigned lane : request.lanes)
            sectors[count++] = request.address(lane);
        const auto end = sectors.begin() + lanes;
        std::sort(sectors.begin(), end);
        const Count repeats = op.kind == Kind::atomic ? end - std::unique(sectors.begin(), end) : 0;
        Count crossings = repeats + 1;
        for (unsigned k = 1; k < lanes - repeats; ++k)
            crossings += sectors[k] / sector_bytes != sectors[k - 1] / sector_bytes ? 1 : 0;
        return op.kind == Kind::atomic && !op.memory().is_bulk() ? (crossings * 7 + 2) / 4
                                                                 : crossings;
    }

    /// A compare-and-swap reads and writes in separate wavefronts. Where PTX has one instruction
    /// for a loop of those, each iteration also reads again for the lanes that are left.
    Count wavefronts_of_atomic(const MemoryOperand& memory, const RequestCost& cost) const {
        const Count passes = cost.transactions;
        if (setup_.card.rules.locks_shared_atomics) return 4 * passes;
        if (memory.spins || memory.atomic == AtomicKind::compare_and_swap) return 2 * passes;
        if (!is_loop_in_shared_memory(memory)) return passes;
        const bool lanes_meet = cost.requested_bytes > cost.useful_bytes;
        return 4 * passes + (lanes_meet ? 0 : passes * (passes - 1) / 2);
    }

    void use_shared_memory(const Op& op, const Request& request, SiteId site,
                           const RequestCost& cost) {
        const MemoryOperand& memory = op.memory();
        Event event = event_of(
            op, Event::Kind::shared, site,
            op.kind == Kind::atomic ? wavefronts_of_atomic(memory, cost) : cost.transactions);
        if (memory.hint == CacheHint::cp_async) {
            // The two sides of a copy are one instruction, whose data pass through the banks once.
            event.kind = Event::Kind::background;
            event.detail -= cost.ideal_transactions;
            if (std::exchange(is_copying_, false)) {
                const std::span<const LineUse> parts = context_.copy.parts_for(request);
                if (!parts.empty()) sink_.split_latest_request(parts);
            }
        } else if (request.peer != nullptr) {
            event.kind = Event::Kind::remote;
            event.amount = crossings_of(op, request);
        } else if (memory.spins) {
            event.kind = Event::Kind::swap;
            return sink_.add_swap(event, request);
        } else if (memory.is_bulk() || memory.hint == CacheHint::wgmma) {
            event.kind = memory.is_bulk() ? Event::Kind::background : Event::Kind::factors;
        }
        if (context_.bundles.is_recording()) context_.bundles.record(event, cost);
        sink_.add(event);
    }

    void settle() {
        if (warp_.awaited != 0)
            sink_.add(Event{.kind = Event::Kind::await, .amount = std::exchange(warp_.awaited, 0)});
    }

    void sample_loop(const Op& jump, LaneMask taken) {
        const Count before = warp_.skipper.weight();
        warp_.skipper.on_iteration(jump, taken, setup_.grid.program, setup_.loops, *warp_.running);
        if (warp_.skipper.weight() == before) return;
        warp_.weight = warp_.block_weight * warp_.skipper.weight();
        sink_.add(Event{.kind = Event::Kind::loop_weight, .amount = warp_.skipper.weight()});
    }

    CountedWarp& warp_;
    const SmSetup& setup_;
    ThreadContext& context_;
    Sink& sink_;
    bool is_copying_ = false;
};

}  // namespace warpcost::sim
