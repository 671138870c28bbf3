#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "sim/engine/sampling/loop_skipper.hpp"
#include "sim/engine/simulate.hpp"
#include "sim/engine/sm/agenda.hpp"
#include "sim/engine/sm/bundle_memo.hpp"
#include "sim/engine/sm/memory_pipe.hpp"
#include "sim/engine/sm/replay.hpp"
#include "sim/exec/block.hpp"

namespace warpcost {

/// A block to simulate, and the number of the launch's blocks that it stands for.
struct Ticket {
    Count block = 0;
    Count weight = 1;  ///< Zero if it only warms the caches.
};

/// What all SMs of one simulation share.
struct SmSetup {
    Grid& grid;
    const Card& card;
    const Coalescer& coalescer;
    Occupancy occupancy;
    Count loop_stretch = 0;  ///< Turns in each sampled stretch of a long loop; 0 to run them all.
    const AccessRewrite& rewrite;
};

/// What one thread needs to run any SM.
struct Workbench {
    PatternCache patterns;
    Ledger ledger;
    BundleMemo bundles;
};

/// Sums over the blocks that an SM has finished, weighted.
struct BlockSums {
    Chain chains;
    double longest_chain = 0;
    double work = 0;  ///< Cycles of issue and of the memory pipe.
    double heaviest_work = 0;
};

/// One SM. Of its resident warps, the one whose clock is earliest runs until it needs a load that
/// has not arrived, meets a barrier, or has got well ahead of the others. While L1 is
/// backed up, the oldest block goes first, which keeps fewer warps' lines in the caches. The clocks
/// only decide that order, and with it what the caches see; predicted time comes from the sums.
class Sm {
public:
    static constexpr unsigned most_warps = 64;

    Sm(const SmSetup& setup, unsigned index);

    /// Those that are resident, and those that will start as others finish.
    std::size_t blocks_held() const { return resident_ + waiting_.size(); }
    void give(Ticket ticket) { waiting_.push_back(ticket); }

    /// Starts the blocks that there is room for, and runs the warps through the epoch of that
    /// number. Returns the steps that this took.
    Count advance(Count epoch, Workbench& bench, Outbox& outbox);

    const BlockSums& sums() const { return sums_; }
    std::optional<Count> oldest_block() const;

private:
    class Turn;

    /// How many cycles' worth of requests can wait to leave the SM.
    static constexpr double port_backlog = 128;

    struct BlockSlot {
        explicit BlockSlot(const SmSetup& setup, unsigned sm) : block(setup.grid, sm) {}

        Block block;
        Count weight = 0;
        std::uint64_t warps = 0;
        bool in_use = false;
        Chain end;  ///< Of the warps that have finished.
        double work = 0;
    };

    struct alignas(64) WarpSlot {
        RunningWarp* warp = nullptr;
        BlockSlot* owner = nullptr;
        Moment now;
        Count weight = 0;
        std::uint64_t awaited = 0;  ///< Scoreboards whose wait has been put off.
        unsigned unrolled_turn = 0;
        Replay replay;
        LoopSkipper skipper;
        std::vector<Moment> copy_groups;  ///< Oldest first; the last is still open.
    };

    static Count run_warps(Sm& sm, Workbench& bench);
    void start(Ticket ticket, double clock);
    double overdue_before() const;
    unsigned oldest_of(std::uint64_t warps) const;
    void make_ready(unsigned slot, Agenda& agenda);
    void release(WarpMask released, unsigned opener, Agenda& agenda);
    void finish(BlockSlot& block);

    const SmSetup& setup_;
    unsigned index_;
    unsigned resident_ = 0;
    unsigned scoreboards_per_warp_ = 0;
    double epoch_start_ = 0;
    double issue_free_ = 0;
    double pipe_free_ = 0;
    std::uint64_t ready_ = 0;               ///< The warps that wait only for their time.
    std::array<double, most_warps> due_{};  ///< Their clocks, kept close together.
    std::vector<WarpSlot> warps_;
    std::vector<Moment> scoreboards_;
    std::vector<std::unique_ptr<BlockSlot>> blocks_;
    std::vector<std::uint64_t> by_age_;  ///< The resident blocks' warps, the oldest first.
    std::deque<Ticket> waiting_;
    MemoryPipe pipe_;
    BlockSums sums_;
};

}  // namespace warpcost
