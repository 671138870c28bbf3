#pragma once

#include <functional>
#include <vector>

#include "sim/engine/requests/thread_context.hpp"
#include "sim/exec/cluster.hpp"
#include "sim/exec/interpreter.hpp"

namespace warpcost::sim {

/// Work is counted in rough nanoseconds of simulation, so that a plan is the same on every machine.
struct BlockWork {
    double whole = 0;
    double simulated = 0;
    // Of the whole block.
    double transactions = 0;
    double sectors = 0;  ///< Those of them that go to the caches.
    double instructions = 0;
    double longest_warp = 0;  ///< In instructions, as a multiple of the mean.
    Count steps = 0;
};

/// Runs single blocks with no model of a GPU, and estimates what simulating them would take.
class Prober : public Unobserved {
public:
    /// A request to a buffer.
    struct Heard {
        const Op& op;
        const Request& request;
        const RequestPattern& pattern;
        Count weight = 1;      ///< Of its iteration.
        Count earlier = 0;     ///< Such requests of its warp, weighted.
        std::size_t warp = 0;  ///< In its cluster.
    };
    using Listener = std::function<void(const Heard&)>;

    Prober(Grid& grid, const Coalescer& coalescer, const AccessRewrite& rewrite);

    /// The block is given up after about `most_steps`.
    BlockWork probe(Count number, const LoopSampling& loops, const Listener& listener = {},
                    Count most_steps = ~Count{0});

    /// An interval of fewer iterations would leave a line half read, and so fetch the skipped half.
    Count iterations_per_line() const { return std::bit_ceil(line_bytes / shortest_walk_); }

    /// On all probes so far, as work.
    double spent() const { return spent_; }

    const Grid& grid() const { return grid_; }

    // For the interpreter.
    bool pauses_before(const Op& op);
    void on_request(const Op& op, const Request& request);
    bool on_bundle(const Op& op, LaneMask active);
    bool on_jump(const Op& op, LaneMask taken);

private:
    static Stop run(Prober& prober, RunningWarp& warp) { return warp.run(prober); }

    void add(double work) {
        work_.simulated += work;
        work_.whole += work * static_cast<double>(skipper_->weight());
    }
    void note_walk(const Op& op, ByteAddress address);

    Grid& grid_;
    const AccessRewrite& rewrite_;
    PatternCache patterns_;
    Cluster cluster_;
    std::vector<LoopSkipper> skippers_;
    std::vector<Count> requests_;       ///< By warp.
    std::vector<double> instructions_;  ///< By warp.
    std::vector<ByteAddress> latest_;   ///< By access, in the first warp of this block.
    Count shortest_walk_ = line_bytes;
    double spent_ = 0;

    // Of the probe in hand.
    const LoopSampling* loops_ = nullptr;
    const Listener* listener_ = nullptr;
    RunningWarp* running_ = nullptr;
    LoopSkipper* skipper_ = nullptr;
    Count counted_steps_ = 0;
    Count last_step_ = 0;  ///< Of the running warp.
    BlockWork work_;
};

}  // namespace warpcost::sim
