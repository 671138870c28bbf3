#pragma once

#include "sim/engine/sm/sm.hpp"
#include "sim/exec/interpreter.hpp"

namespace warpcost {

/// Watches one warp while it runs: moves its clock, and takes its requests through the SM.
class Sm::Turn {
public:
    /// The warp pauses at its next chance after `deadline`.
    Turn(Sm& sm, unsigned slot, double deadline, Workbench& bench)
        : sm_(sm),
          setup_(sm.setup_),
          slot_(slot),
          warp_(sm.warps_[slot]),
          block_(*warp_.owner),
          scoreboards_(sm.scoreboards_.data() + std::size_t{slot} * sm.scoreboards_per_warp_),
          deadline_(deadline),
          bench_(bench) {
        sm.pipe_.begin_trip();
    }

    Stop take() {
        if (warp_.replay.is_playing() && !play()) return Stop::paused;
        const Stop stop = warp_.warp->run(*this);
        if (stop != Stop::paused) play_out();
        return stop;
    }

    void on_request(const Step& step, const Request& request) {
        warp_.now.advance(step.delay);
        const Issuer issuer = current_issuer();
        const auto access = [&] { return as_costed(step, request, issuer); };
        Pattern pattern = setup_.rewrite ? bench_.patterns.compute(access())
                                         : bench_.patterns.find(step, request);
        const SiteId site = bench_.ledger.enter(step, request, pattern, issuer, access);
        if (request.space == Space::constant)
            return warp_.now.advance(static_cast<double>(pattern.cost->transactions - 1));
        if (pattern.lines.empty()) {
            const Count passes = is_aggregated(step) ? 1 : pattern.cost->transactions;
            if (step.kind == Kind::atomic)
                (step.memory.adds_floats ? bench_.ledger.shared_float_passes
                                         : bench_.ledger.shared_integer_passes) +=
                    warp_.weight * passes;
            if (step.memory.adds_floats &&
                pattern.cost->requested_bytes == pattern.cost->useful_bytes)
                bench_.ledger.shared_float_rereads += warp_.weight * passes * (passes - 1) / 2;
            if (bench_.bundles.is_recording()) return record_in_bundle(site, *pattern.cost);
            return occupy_pipe(passes);
        }

        if (request.space == Space::local) {
            pattern.origin = local_storage();
        } else {
            note_extent(request, pattern);
        }
        const unsigned tags = MemoryPipe::tag_wavefronts(pattern);
        bench_.ledger.traffic(site).tag_wavefronts += warp_.weight * tags;
        const bool lanes_meet = step.kind == Kind::atomic && !is_aggregated(step) &&
                                pattern.cost->requested_bytes > pattern.cost->useful_bytes;
        const FarRequest far{&step,
                             request.space,
                             site,
                             tags,
                             static_cast<unsigned>(pattern.cost->data_wavefronts),
                             warp_.weight,
                             pattern,
                             lanes_meet ? &request : nullptr};
        const unsigned turn = step.overlap > 1 ? warp_.unrolled_turn : 0;
        if (turn >= step.beats.size()) return issue(far, step.scoreboard);
        const std::uint32_t beat = step.beats[turn];
        if (!warp_.replay.can_hold(step.script, beat)) play_out();
        warp_.replay.hold(far, beat, setup_.grid.program);
    }

    bool on_bundle(const Step& step, LaneMask active) {
        warp_.now.advance(step.delay);
        if (setup_.rewrite) return false;
        const BundleMemo::Entry* known =
            bench_.bundles.repeat(step, *warp_.warp, active, current_issuer(), bench_.ledger);
        if (known != nullptr) occupy_pipe(known->passes, step.immediate);
        return known != nullptr;
    }

    void on_idle_access(const Step& step) { warp_.now.advance(step.delay); }

    bool on_wait(const Step& step) {
        warp_.now.advance(step.delay);
        if (step.script != nowhere) {
            if (step.overlap == 1) warp_.unrolled_turn = 0;  // Also after a `break`.
            return !play_from_start(step.script, 1);
        }
        warp_.awaited |= step.immediate;
        // In a loop that the assembler unrolls, the loads of several turns are in flight together.
        if (warp_.unrolled_turn + 1 < step.overlap) return false;
        return settle();
    }

    void on_count(const Step& step) {
        bench_.ledger.stretch_counts[step.id] += warp_.weight;
        bench_.ledger.simulated_instructions += step.ptx_instructions;
    }

    bool on_jump(const Step& step, LaneMask taken) {
        on_count(step);
        const double issue =
            setup_.grid.program.stretches[step.id].machine_instructions * cycles_per_instruction;
        sm_.issue_free_ = std::max(sm_.issue_free_, warp_.now.clock - queue_slack) + issue;
        block_.work += issue * static_cast<double>(warp_.skipper.weight());
        warp_.now.advance(step.delay);
        warp_.now.clock = std::max(warp_.now.clock, sm_.issue_free_ - queue_slack);
        bool waits = false;
        if (step.overlap > 1 &&
            (++warp_.unrolled_turn >= step.overlap || (taken.none() && !step.is_unrolled_whole))) {
            const unsigned turns = std::exchange(warp_.unrolled_turn, 0);
            waits = step.script != nowhere && !play_from_start(step.script, turns);
            settle();
        }
        if (step.counted_loop != nowhere && setup_.loop_stretch != 0) {
            warp_.skipper.on_turn(step, taken, setup_.grid.program, setup_.loop_stretch,
                                  *warp_.warp, warp_.now.chain);
            warp_.weight = block_.weight * warp_.skipper.weight();
        }
        return waits || (warp_.now.clock > deadline_ + run_ahead &&
                         (warp_.unrolled_turn == 0 || taken.none()));
    }

    void on_other(const Step& step) {
        if (step.kind == Kind::barrier || step.kind == Kind::commit_copies) play_out();
        warp_.now.advance(step.delay);
        std::vector<Moment>& groups = warp_.copy_groups;
        if (step.kind == Kind::fence &&
            step.immediate == static_cast<std::uint64_t>(FenceScope::device)) {
            warp_.now = {warp_.now.clock + nominal_trip, warp_.now.chain.after_trip(1, 1)};
        } else if (step.kind == Kind::barrier || step.kind == Kind::barrier_arrive) {
            bench_.ledger.barriers += warp_.weight;
        } else if (step.kind == Kind::commit_copies) {
            constexpr std::size_t most_groups = 64;
            if (groups.size() == most_groups) groups.erase(groups.begin());
            groups.resize(std::max<std::size_t>(groups.size(), 1) + 1);
        } else if (step.kind == Kind::await_copies) {
            for (; groups.size() > step.immediate + 1; groups.erase(groups.begin()))
                warp_.now.wait_for(groups.front());
        }
    }

private:
    static constexpr double cycles_per_instruction = 0.25;
    static constexpr double queue_slack = 32;  ///< How long a unit's queue is before warps stall.
    static constexpr double run_ahead = 64;

    static bool is_aggregated(const Step& step) {
        return step.memory.can_aggregate && step.inputs[0].is_constant;
    }

    Issuer current_issuer() const {
        return {block_.block.number(), warp_.warp->index_in_block(), block_.block.steps,
                warp_.weight};
    }

    WarpAccess as_costed(const Step& step, const Request& request, const Issuer& issuer) const {
        WarpAccess access = request.as_access(step);
        if (setup_.rewrite) setup_.rewrite(step.id, issuer.block, issuer.warp, access);
        return access;
    }

    /// Each place for a warp has its own local memory, which the warps that follow it reuse.
    LineIndex local_storage() const {
        constexpr std::uint64_t lines_per_word = warp_size * 4 / line_bytes;
        const std::uint64_t lines =
            (setup_.grid.program.local_bytes.value + 3) / 4 * lines_per_word;
        return {line_of({local_window}).value +
                (std::uint64_t{sm_.index_} * most_warps + slot_) * lines};
    }

    void note_extent(const Request& request, const Pattern& pattern) {
        if (request.spans_buffers) return;
        LineIndex lowest = pattern.line(pattern.lines.front());
        LineIndex highest = pattern.line(pattern.lines.back());
        if (lowest > highest) std::swap(lowest, highest);
        if (!request.is_stepped) {
            for (const LineUse& use : pattern.lines) {
                lowest = std::min(lowest, pattern.line(use));
                highest = std::max(highest, pattern.line(use));
            }
        }
        bench_.ledger.touch(request.target, lowest, highest);
    }

    /// A bundle moves the clock in one go, so that it does the same whether it was known or not.
    void record_in_bundle(SiteId site, const RequestCost& cost) {
        if (const BundleMemo::Entry* whole = bench_.bundles.record(site, cost))
            occupy_pipe(whole->passes, whole->requests.size());
    }

    void occupy_pipe(Count wavefronts, Count requests = 1) {
        const auto cycles = static_cast<double>(static_cast<std::int64_t>(wavefronts));
        const auto replays = static_cast<double>(static_cast<std::int64_t>(wavefronts - requests));
        sm_.pipe_free_ = std::max(sm_.pipe_free_, warp_.now.clock) + cycles;
        block_.work += cycles * static_cast<double>(warp_.skipper.weight());
        warp_.now.chain.length += 2 * replays;  // A lone warp needs two cycles for each.
        warp_.now.clock = std::max(warp_.now.clock + replays, sm_.pipe_free_ - queue_slack);
    }

    void issue(const FarRequest& request, unsigned scoreboard) {
        const Step& step = *request.step;
        occupy_pipe(std::max(request.tag_wavefronts, request.data_wavefronts));
        const PipeRequest sent{request.pattern, request.site, request.weight, sm_.pipe_free_};
        MemoryPipe& pipe = sm_.pipe_;
        Delay delay{.factor = 1};
        if (step.operation == Operation::store) {
            pipe.store(sent);
        } else if (step.operation != Operation::load) {
            delay = pipe.update(sent, step, request.addresses);
        } else if (setup_.coalescer.is_cached_in_l1(request.space, step.memory.hint)) {
            const bool is_read_only =
                step.memory.hint == CacheHint::read_only || request.space == Space::texture;
            delay = pipe.load_cached(sent, is_read_only, bench_.ledger);
        } else {
            delay = pipe.load_uncached(sent, bench_.ledger);
        }
        if (step.operation == Operation::load || step.operation == Operation::atomic)
            expect(step, scoreboard, delay);
        if (request.tag_wavefronts > 1 && delay.factor > 0 && setup_.card.l1.allocates_on_store) {
            bench_.ledger.split_wavefronts +=
                request.weight *
                (MemoryPipe::split_wavefronts(request.pattern, request.tag_wavefronts,
                                              request.data_wavefronts) -
                 request.data_wavefronts);
        }
        sm_.pipe_free_ = std::max(sm_.pipe_free_, pipe.drained_at() - port_backlog);
    }

    /// Goes on with the warp's script. False if it has to pause before the end.
    bool play(bool may_pause = true) {
        return warp_.replay.play(
            setup_.grid.program,
            [&](const FarRequest& request, unsigned scoreboard) { issue(request, scoreboard); },
            [&](double cycles, std::uint64_t awaited) {
                warp_.now.advance(cycles);
                if (awaited == 0) return true;
                warp_.awaited = awaited;
                return !settle() || !may_pause;
            });
    }

    bool play_from_start(std::uint32_t script, unsigned turns) {
        if (warp_.replay.script() != script) play_out();
        warp_.replay.start(script, turns, setup_.grid.program);
        return play();
    }

    /// For when the lanes have left a script's part of the kernel without reaching its end.
    void play_out() {
        if (warp_.replay.script() != nowhere) play_rest(*this);
    }

    [[gnu::noinline]] static void play_rest(Turn& turn) {
        Replay& replay = turn.warp_.replay;
        if (!replay.is_playing()) replay.start(replay.script(), 1, turn.setup_.grid.program);
        turn.play(false);
    }

    void expect(const Step& load, unsigned scoreboard, Delay delay) {
        const Moment arrival{sm_.pipe_free_ + nominal_l1_latency + delay.factor * nominal_trip,
                             warp_.now.chain.after_trip(
                                 delay.factor, delay.is_fresh ? 1 : std::min(1.0, delay.factor))};
        if (!load.memory.is_asynchronous) return scoreboards_[scoreboard].wait_for(arrival);
        if (warp_.copy_groups.empty()) warp_.copy_groups.emplace_back();
        warp_.copy_groups.back().wait_for(arrival);
    }

    /// Whether others should run now. A warp that hardly has to wait keeps its scheduler.
    bool settle() {
        // Going by the stores that an H100 merges, about one in three keeps it through a hit in L1.
        const double short_wait =
            slot_ % 3 == 0 ? 3 * nominal_l1_latency : 0.75 * nominal_l1_latency;
        const double before = warp_.now.clock;
        for (; warp_.awaited != 0; warp_.awaited &= warp_.awaited - 1)
            warp_.now.wait_for(scoreboards_[std::countr_zero(warp_.awaited)]);
        if (warp_.now.clock > before) sm_.pipe_.begin_trip();
        return warp_.now.clock > std::max(deadline_, before + short_wait);
    }

    Sm& sm_;
    const SmSetup& setup_;
    unsigned slot_;
    WarpSlot& warp_;
    BlockSlot& block_;
    Moment* scoreboards_;
    double deadline_;
    Workbench& bench_;
};

}  // namespace warpcost
