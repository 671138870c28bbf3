#pragma once

#include <deque>
#include <functional>

#include "base/parallel.hpp"
#include "sim/caches/memory_system.hpp"
#include "sim/engine/sampling.hpp"

namespace warpcost {

/// The whole GPU, for one pass over a launch.
///
/// Time goes in epochs. New blocks start between them, dealt to the SMs in a fixed order. Within
/// one, the SMs run in parallel, and beside them the memory system takes the requests of the epoch
/// before, SM by SM. Nothing comes back from it, so threads never change a result. If what blocks
/// write can steer other blocks, the SMs run one after another.
class Machine {
public:
    Machine(const SmSetup& setup, std::shared_ptr<L2> l2, unsigned threads);

    void run(BlockDealer& dealer, const std::function<void(double)>& progress);

    /// In summary.cpp.
    Totals totals();

    const MemoryActivity& activity() const { return memory_.log().activity; }

private:
    void deal(BlockDealer& dealer, double clock);
    Count run_epoch(double from, double until, bool in_parallel);
    void watch_for_stall(Count steps);
    Workbench& bench_of(unsigned worker);
    Demand demand_of(const Ledger& ledger, const std::vector<SiteTotals>& sites) const;

    const SmSetup& setup_;
    Count l2_lines_;
    Crew crew_;
    SiteIndex sites_;
    std::vector<std::unique_ptr<Workbench>> benches_;
    std::vector<std::unique_ptr<Sm>> sms_;  ///< Each is made when it gets its first block.
    std::vector<unsigned> dealing_order_;
    std::vector<unsigned> busy_;
    std::vector<Outbox> filling_;
    std::vector<Outbox> draining_;
    MemorySystem memory_;

    Count finished_blocks_ = 0;
    Count stalled_steps_ = 0;
    bool checked_stall_ = false;
};

}  // namespace warpcost
