#pragma once

#include <functional>

#include "base/threads/parallel.hpp"
#include "sim/engine/dispatcher.hpp"
#include "sim/engine/sampling/block_scheduler.hpp"
#include "sim/engine/sm/gpc_link.hpp"
#include "sim/engine/sm/sm.hpp"
#include "sim/engine/totals.hpp"
#include "sim/engine/traces/trace_cache.hpp"

namespace warpcost::sim {

/// The whole GPU, for one simulation of a launch.
///
/// Time goes in epochs. In each, the groups of SMs run side by side, and then the slices of L2
/// answer what they have sent, also side by side. No answer is due before the next epoch, and each
/// task does the same whichever thread takes it, so threads never change a result. If what blocks
/// write can steer other blocks, the groups run one after another.
class Machine {
public:
    Machine(const SmSetup& setup, std::shared_ptr<L2> l2, unsigned threads);

    void run(BlockScheduler& scheduler, const std::function<void(double)>& progress);

    /// In summary.cpp. `repeats` if the launch before this one was the same.
    Totals totals(bool repeats);

    /// So far, as in Totals.
    double work() const { return work_; }

    /// After `totals`.
    const TrafficLog& log() const { return memory_.log(); }

private:
    struct alignas(64) Group {
        SmGroup sms;
        GpcLink link;
        std::vector<Sm*> leaders;  ///< Those that have been given a cluster.
        std::vector<Dispatch> dispatches;
        Cycles next_due;
        Count steps = 0;
    };

    /// The time from `start` on stands for `weight` times as much.
    struct LastStretch {
        Cycles start;
        double instructions_before = 0;
        Count weight = 1;
    };

    void make_sms(unsigned first);
    void deal(BlockScheduler& scheduler);
    Count take_vacancies();
    void receive(Group& group);
    void advance(Group& group, ThreadContext& context);
    Count advance_cluster(const std::vector<Sm*>& peers, ThreadContext& context) const;
    Count run_groups(bool in_parallel);
    void watch_for_stall(Count steps, Count finished_blocks);
    double filled() const;
    double instructions() const;
    std::vector<std::vector<Count>> steps_of_blocks() const;
    SampledEnd end() const;
    void look_for_steady_state();
    ThreadContext& context_of(unsigned worker);

    const SmSetup& setup_;
    Count l2_lines_;
    ThreadPool pool_;
    SiteIndex sites_;
    TraceCache traces_;
    std::vector<RunCost> runs_;
    MemorySystem memory_;
    Dispatcher dispatcher_;
    std::vector<std::unique_ptr<ThreadContext>> contexts_;
    std::vector<std::unique_ptr<Sm>> sms_;  ///< Each is made when it gets its first block.
    std::vector<Group> groups_;
    std::vector<unsigned> group_of_;  ///< By SM.

    Epoch epoch_;
    Epoch answered_;  ///< The one before.
    std::optional<LastStretch> last_stretch_;
    double work_ = 0;
    Count stalled_steps_ = 0;
    bool is_stalled_ = false;
    bool has_weighted_blocks_ = false;
};

}  // namespace warpcost::sim
