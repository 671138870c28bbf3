#include "sim/engine/sampling/loop_skipper.hpp"

#include <algorithm>

namespace warpcost {
namespace {

/// Signed, and wrapped at the register's width.
PerLane<std::uint64_t> difference(PerLane<std::uint64_t> a, const PerLane<std::uint64_t>& b,
                                  Operand like) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
        a[lane] = sign_extended(a[lane] - b[lane], like.kind == RegisterClass::wide ? 8 : 4);
    return a;
}

template <class Word>
void advance_counter(Register& counter, const PerLane<std::uint64_t>& deltas, Count turns,
                     LaneMask lanes, LaneMask live) {
    const std::uint64_t first = deltas[lanes.first()];
    bool alike = counter.is_stepped() && lanes == live;
    for (const unsigned lane : lanes) alike &= deltas[lane] == first;
    if (alike)
        return counter.set_stepped(static_cast<Word>(counter.base<Word>() + first * turns),
                                   counter.step<Word>());
    for (const unsigned lane : lanes)
        counter.modify<Word>()[lane] += static_cast<Word>(deltas[lane] * turns);
}

}  // namespace

/// False if the counters have not moved as they did in the turn before.
bool LoopSkipper::observe(const LoopTurn& turn) {
    LoopState& loop = turn.loop;
    loop.values.resize(turn.counters.size() + 1);
    loop.deltas.resize(loop.values.size());
    bool steady = true;
    for (std::size_t k = 0; k < loop.values.size(); ++k) {
        const bool is_gap = k == turn.counters.size();
        const Operand operand = is_gap ? turn.jump.inputs[0] : turn.counters[k];
        Values now = turn.warp.values_of(operand);
        if (is_gap) now = difference(now, turn.warp.values_of(turn.jump.inputs[1]), operand);
        const Values delta = difference(now, loop.values[k], operand);
        for (const unsigned lane : turn.lanes) steady &= delta[lane] == loop.deltas[k][lane];
        loop.values[k] = now;
        loop.deltas[k] = delta;
    }
    return steady;
}

/// Turns that every lane is sure to make, since the two sides of its test have not met by then.
Count LoopSkipper::turns_left(const LoopTurn& turn) {
    constexpr Count most = Count{1} << 40;  // Beyond it, the loop is taken to be endless.
    constexpr Count margin = 2;
    Count left = most;
    for (const unsigned lane : turn.lanes) {
        const std::uint64_t gap = turn.loop.values.back()[lane];
        const std::uint64_t delta = turn.loop.deltas.back()[lane];
        const bool is_negative = static_cast<std::int64_t>(gap) < 0;
        if (delta == 0 || is_negative == (static_cast<std::int64_t>(delta) < 0)) return 0;
        left = std::min(left, is_negative ? -gap / delta : gap / -delta);
    }
    return left == most ? 0 : left - std::min(left, margin);
}

void LoopSkipper::skip(const LoopTurn& turn, Count turns) {
    for (std::size_t k = 0; k < turn.counters.size(); ++k) {
        const auto advance = turn.counters[k].kind == RegisterClass::wide
                                 ? advance_counter<std::uint64_t>
                                 : advance_counter<std::uint32_t>;
        advance(turn.warp[turn.counters[k]], turn.loop.deltas[k], turns, turn.lanes,
                turn.warp.live());
    }
}

void LoopSkipper::look(const LoopTurn& turn, Chain& chain) {
    LoopState& loop = turn.loop;
    if (loop.excerpts_left > 0) return end_excerpt(turn, chain);
    const bool steady = observe(turn);
    if (++loop.observed < turns_to_observe) return;
    loop.observed = 0;
    // Lanes that wait elsewhere may count on every shuffle of this loop.
    const Count left = steady && !turn.warp.has_waited_for_members() ? turns_left(turn) : 0;
    loop.pieces_left = left / turn.excerpt;
    if (2 * loop.pieces_left < 3 * turn.excerpts) {
        loop.next_look = 2 * loop.turns + left;
        return;
    }
    loop.excerpts_left = turn.excerpts;
    begin_excerpt(turn, chain);
}

void LoopSkipper::begin_excerpt(const LoopTurn& turn, const Chain& chain) {
    LoopState& loop = turn.loop;
    loop.factor = loop.pieces_left / loop.excerpts_left;
    loop.pieces_left -= loop.factor;
    skip(turn, (loop.factor - 1) / 2 * turn.excerpt);
    weight_ *= loop.factor;
    loop.chain_before = chain;
    loop.next_look = loop.turns + turn.excerpt;
}

void LoopSkipper::end_excerpt(const LoopTurn& turn, Chain& chain) {
    LoopState& loop = turn.loop;
    Chain of_excerpt = chain;
    of_excerpt.add(loop.chain_before, -1);
    chain.add(of_excerpt, static_cast<double>(loop.factor - 1));
    skip(turn, loop.factor / 2 * turn.excerpt);
    weight_ /= loop.factor;
    loop.next_look = loop.turns + 2 * turn.excerpt;
    if (--loop.excerpts_left > 0) begin_excerpt(turn, chain);
}

}  // namespace warpcost
