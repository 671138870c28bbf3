#pragma once

#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <vector>

#include "sim/engine/requests/thread_context.hpp"
#include "sim/engine/sampling/block_scheduler.hpp"
#include "sim/engine/sampling/sampled_end.hpp"
#include "sim/engine/sm/asynchronous.hpp"
#include "sim/engine/sm/constant_cache.hpp"
#include "sim/engine/sm/load_store_unit.hpp"
#include "sim/engine/sm/ready_queue.hpp"
#include "sim/engine/sm/sub_core.hpp"
#include "sim/exec/block.hpp"

namespace warpcost::sim {

/// A cluster that an SM and its peers are given. In a plain launch that is a block.
struct Assignment : SampledBlock {
    Replay replay;
};

/// One SM. Each of its warps works through a trace, and the one whose clock is earliest goes next.
class Sm {
public:
    static constexpr unsigned most_warps = 64;
    static constexpr Cycles never{std::numeric_limits<double>::infinity()};

    /// A cluster that has ended, in the SM of its first block.
    struct Vacancy {
        unsigned sm = 0;
        unsigned place = 0;
        SampledEnd end;
    };

    /// `runs` are the costs of the program's.
    Sm(const SmSetup& setup, std::span<const RunCost> runs, const SliceMap& map, unsigned index,
       unsigned gpc);
    ~Sm();

    /// `peers` are the SMs that run clusters together, by rank. Only the first is given them.
    void join(std::vector<Sm*> peers) { peers_ = std::move(peers); }
    const std::vector<Sm*>& peers() const { return peers_; }

    /// Starts a cluster in a free place, here and on the peers.
    void start(unsigned place, const Assignment& assignment, Cycles time);

    /// Runs the warps up to the epoch's end. Returns the work that this was, in interpreter steps.
    Count advance(const Epoch& epoch, ThreadContext& context);

    /// For when L2 has answered this SM or a peer.
    void retry_blocked_warps(Cycles now);

    /// When it next has something to do.
    Cycles next_due() const {
        if (blocked_ != 0) return {};
        return std::min(next_due_, port().next_departure().value_or(never));
    }

    unsigned index() const { return index_; }
    Port& port() { return unit_.port(); }
    const Port& port() const { return unit_.port(); }
    const SmActivity& activity() const { return activity_; }
    std::optional<Count> oldest_cluster() const;

    // For blocks that are interpreted, and whose loops are not sampled.
    void add_steps_of_blocks(std::vector<Count>& steps) const;
    /// From now on, each stands for that many.
    void reweigh(Count weight);

    std::vector<Vacancy> vacancies;  ///< For the caller to empty.

private:
    class Issue;
    class LiveBlock;

    /// The arrivals and bytes of an mbarrier's current phase, and of the one before.
    struct Phases {
        std::array<Completion, 2> by_parity;
        unsigned parity = 0;
    };

    struct Swap {
        std::uint16_t word = 0;
        Cycles time;
    };

    /// The masks are of the SM's warps.
    struct BlockSlot {
        Assignment assignment;
        std::array<std::uint8_t, warp_size> slots{};  ///< Of its warps.
        std::uint64_t unfinished = 0;
        std::uint64_t stopped = 0;  ///< At a barrier, or asleep.
        // The interpreter has let these go, perhaps before their clocks have got there.
        std::uint64_t released = 0;
        std::uint64_t woken = 0;
        std::map<std::uint64_t, Phases> mbarriers;  ///< By address. Packets point into it.
        double draw = 0;                            ///< From 0 to 1, for `copy_seen_by`.
        std::vector<Swap> swaps;                    ///< The latest, by a part of its word.
        std::unique_ptr<LiveBlock> live;  ///< Made for the first block here that has no trace.

        // Of the cluster, in the block of rank 0.
        std::array<Cycles, 2> cluster_barrier;  ///< By parity.
        std::vector<SampledEnd> ends;           ///< Of its warps that have finished.

        std::uint64_t slots_of(WarpMask warps) const {
            std::uint64_t mask = 0;
            for (const unsigned index : warps) mask |= std::uint64_t{1} << slots[index];
            return mask;
        }
    };

    struct alignas(64) WarpSlot {
        Cycles now;
        const Event* next = nullptr;
        const TracedRequest* requests = nullptr;
        BlockSlot* block = nullptr;
        SubCore* sub_core = nullptr;
        Completion* scoreboards = nullptr;
        double weight = 1;  ///< Of its block, times that of the iteration.
        Cycles banks_done;  ///< With its accesses to shared memory.

        const Trace* trace = nullptr;
        const LineUse* lines = nullptr;
        // What it is likely to need next.
        std::uint32_t next_request = 0;
        std::uint32_t next_line = 0;
        Cycles drained;  ///< When the last of its accesses leaves its queue.
        Count loop_weight = 1;
        InstructionQueue* throttled_by = nullptr;
        LaneMask unswapped;  ///< The words of a compare-and-swap that have to be tried again.
        Cycles skipped;      ///< What its skipped iterations add, up to `weighted_since`.
        Cycles weighted_since;
        Stall stopped_for = Stall::barrier;
        unsigned cluster_arrivals = 0;
        unsigned index = 0;  ///< In its block.
        std::unique_ptr<AsynchronousWork> asynchronous;

        void follow(const Trace& new_trace) {
            trace = &new_trace;
            requests = trace->requests.data();
            lines = trace->lines.data();
            next_request = next_line = 0;
        }
        void prefetch() const {
            prefetch_line(next);
            prefetch_line(next + 4);
            prefetch_line(requests + next_request);
            prefetch_line(lines + next_line);
        }
        void note_skipped_time() {
            skipped +=
                (now - std::exchange(weighted_since, now)) * static_cast<double>(loop_weight - 1);
        }
    };

    static Count run_warps(Sm& sm, ThreadContext& context);
    bool frees_room_by_warp() const { return blocks_.size() > setup_.occupancy.blocks_per_sm; }
    void start_block(BlockSlot& block, const Assignment& assignment, Cycles time);
    unsigned take_free_slot();
    BlockSlot& in_peer(unsigned rank, const BlockSlot& own) const {
        return peers_[rank]->blocks_[&own - blocks_.data()];
    }
    void schedule(unsigned slot, Cycles due) {
        if (!ready_.add(slot, due_[slot] = due)) postpone(slot, due);
    }
    void postpone(unsigned slot, Cycles due) {
        due_[slot] = due;
        postponed_ |= std::uint64_t{1} << slot;
        next_due_ = std::min(next_due_, due);
    }

    /// Has the warp wait until then, for that reason.
    void stall(WarpSlot& warp, Cycles until, Stall reason, SiteId site = no_site) {
        if (until.value <= warp.now.value) return;
        activity_.charge(reason, site, (until - std::exchange(warp.now, until)) * warp.weight);
    }

    Cycles room_in(const InstructionQueue& queue, const SubCore& sub_core) const {
        const bool is_closed = &queue == &sub_core.global && port().is_in_the_dark();
        // A little after the end, whatever the rounding.
        return later(queue.has_room_at(), is_closed ? epoch_.end() + Cycles(1e-3) : Cycles{});
    }
    unsigned copy_seen_by(const BlockSlot& block, LineIndex line) const;
    std::optional<unsigned> admit(unsigned slot);
    unsigned oldest_of(std::uint64_t warps) const;
    Count interpret(unsigned slot, ThreadContext& context);
    void stop(unsigned slot, Stall reason);
    void let_go(BlockSlot& block, Cycles now);
    void open_barrier(BlockSlot& block, Cycles now);
    void finish(unsigned slot);
    void offer_room(Cycles now);

    const SmSetup& setup_;
    const Timing& timing_;
    std::span<const RunCost> runs_;
    unsigned index_;
    unsigned gpc_;
    double parts_;
    std::vector<Sm*> peers_{this};
    SmActivity activity_;
    LoadStoreUnit unit_;
    ConstantCache constants_;
    Server barriers_;
    Server fences_;
    Cycles fence_start_;  ///< Of their latest round trip.
    Server instruction_fetch_;
    std::uint32_t fetched_code_;  ///< The instructions up to there have been executed before.

    Epoch epoch_;
    ReadyQueue ready_;
    std::uint64_t postponed_ = 0;  ///< The warps that are due after the epoch.
    std::uint64_t blocked_ = 0;    ///< Those that wait for an answer from L2.
    Cycles next_due_;
    std::array<Cycles, most_warps> due_;

    std::vector<SubCore> sub_cores_;
    std::vector<Completion> scoreboards_;
    std::vector<BlockSlot> blocks_;
    std::vector<WarpSlot> warps_;
    std::vector<BlockSlot*> by_age_;  ///< The resident blocks, the oldest first.
    std::uint64_t free_slots_;
    Cycles last_exit_;
    Count started_ = 0;  ///< Blocks.
    unsigned next_sub_core_ = 0;
    std::deque<unsigned> held_places_;  ///< The dispatcher's, where they are not tied to blocks.
};

}  // namespace warpcost::sim
