#pragma once

#include "sim/engine/requests/request_counter.hpp"
#include "sim/engine/sm/sm.hpp"
#include "sim/exec/cluster.hpp"

namespace warpcost::sim {

/// The place on an SM of a block that is interpreted. Each warp's trace is written a piece at a
/// time, when the SM has used up the piece before.
class Sm::LiveBlock {
public:
    LiveBlock(std::shared_ptr<Cluster> cluster, unsigned rank);

    Cluster& cluster() { return *cluster_; }
    Block& block() { return block_; }

    void start(Count weight) {
        for (LiveWarp& warp : warps_) warp.counted.start(weight);
    }

    void reweigh(Count weight) {
        for (LiveWarp& warp : warps_) warp.counted.block_weight = warp.counted.weight = weight;
    }

    /// The result is valid until the next call for that warp.
    const Trace& interpret(unsigned index, const SmSetup& setup, ThreadContext& context);

private:
    struct LiveWarp {
        CountedWarp counted;
        Trace trace;
    };

    static Stop run(LiveWarp& warp, const SmSetup& setup, ThreadContext& context);

    std::shared_ptr<Cluster> cluster_;
    Block& block_;
    std::vector<LiveWarp> warps_;
};

}  // namespace warpcost::sim
