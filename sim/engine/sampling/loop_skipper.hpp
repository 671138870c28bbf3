#pragma once

#include <vector>

#include "sim/isa/warp.hpp"
#include "sim/program/program.hpp"
#include "sim/timing/chain.hpp"

namespace warpcost {

/// Which turns of a launch's long loops to run.
struct LoopSampling {
    Count excerpt = 0;  ///< Turns in each excerpt; 0 to run them all.
    Count excerpts = 3;
    std::vector<bool> kept_whole;  ///< By counted loop, or empty.

    /// Whether this jump closes a loop that is sampled.
    bool applies_to(const Op& jump) const {
        return jump.counted_loop != nowhere && excerpt != 0 &&
               (kept_whole.empty() || !kept_whole[jump.counted_loop]);
    }
};

/// Samples one warp's long loops. It measures how each counter moves, works out the turns that are
/// left, and then runs a few evenly spaced excerpts of them, each standing for those around it.
/// The first and last turns always run, and the weighted turns add up to the true number.
class LoopSkipper {
public:
    /// How many turns of the whole loop the current one stands for.
    Count weight() const { return weight_; }

    /// At the closing jump of a loop that `sampling` applies to.
    void on_turn(const Op& jump, LaneMask taken, const Program& program,
                 const LoopSampling& sampling, Warp& warp, Chain& chain) {
        if (loops_.empty()) loops_.resize(program.counted_loops.size());
        LoopState& loop = loops_[jump.counted_loop];
        if (taken.none()) {
            loop.turns = loop.observed = 0;
            loop.next_look = 0;
        } else if (++loop.turns >=
                   std::max(loop.next_look, sampling.excerpt + 1 - turns_to_observe)) {
            look({loop, jump, program.counted_loops[jump.counted_loop].counters, taken,
                  sampling.excerpt, sampling.excerpts, warp},
                 chain);
        }
    }

private:
    /// They end where an excerpt would, so that excerpts start on the same boundaries as the loop.
    /// One that began within a sector or a line would fetch the skipped part too.
    static constexpr unsigned turns_to_observe = 3;

    using Values = PerLane<std::uint64_t>;

    struct LoopState {
        Count turns = 0;
        Count next_look = 0;
        unsigned observed = 0;  ///< Turns in a row for which `values` have been taken.
        Count excerpts_left = 0;
        Count pieces_left = 0;  ///< Of the loop, each as long as an excerpt.
        Count factor = 1;       ///< The pieces that the current excerpt stands for.
        Chain chain_before;
        std::vector<Values> values;  ///< Of each counter, and last the gap that the exit test sees.
        std::vector<Values> deltas;
    };

    struct LoopTurn {
        LoopState& loop;
        const Op& jump;
        const std::vector<Operand>& counters;
        LaneMask lanes;
        Count excerpt;
        Count excerpts;
        Warp& warp;
    };

    void look(const LoopTurn& turn, Chain& chain);
    void begin_excerpt(const LoopTurn& turn, const Chain& chain);
    void end_excerpt(const LoopTurn& turn, Chain& chain);
    static bool observe(const LoopTurn& turn);
    static Count turns_left(const LoopTurn& turn);
    static void skip(const LoopTurn& turn, Count turns);

    Count weight_ = 1;
    std::vector<LoopState> loops_;
};

}  // namespace warpcost
