#pragma once

#include <array>
#include <vector>

#include "sim/engine/requests/far_request.hpp"
#include "sim/exec/running_warp.hpp"

namespace warpcost {

/// A number for each axis of the grid.
using PerAxis = std::array<std::int64_t, 3>;

/// One thing that a Watcher told its pacer, after `delay` cycles of computation.
struct Act {
    enum class Kind : std::uint8_t {
        advance,
        occupy_pipe,  ///< `amount` wavefronts, of `detail` requests.
        issue,        ///< The tape's request number `amount`, on scoreboard `detail`.
        await,        ///< The scoreboards in `amount`.
        end_basic_block,
        may_run_ahead,
        order_memory,
        barrier,  ///< Of the whole block.
        finish,
    };

    Kind kind = Kind::advance;
    bool may_pause = false;
    float delay = 0;
    std::uint64_t amount = 0;
    std::uint32_t detail = 0;
    const Op* step = nullptr;
};

/// All that takes time in one block's warps. Most blocks of a regular kernel do the same at other
/// addresses, so they can be played from the tape of one, with no interpreting and no coalescing.
struct Tape {
    struct MovingRequest {
        FarRequest request;
        PerAxis bytes_per_block{};
    };

    std::vector<Act> acts;
    std::vector<std::uint32_t> first_acts;  ///< By warp.
    std::vector<MovingRequest> requests;
    std::vector<std::vector<LineUse>> lines;  ///< What the requests' patterns point to.
};

/// A block that is played from a tape, if there is one.
struct Playback {
    const Tape* tape = nullptr;
    PerAxis offset{};  ///< From the block that was recorded.

    /// Tells `pacer` the acts from `next` on, until the warp stops.
    template <class Pacer>
    Stop play(const Act*& next, Count weight, Pacer& pacer) const {
        for (;;) {
            const Act& act = *next++;
            pacer.advance(act.delay);
            switch (act.kind) {
                case Act::Kind::advance: break;
                case Act::Kind::occupy_pipe: pacer.occupy_pipe(act.amount, act.detail); break;
                case Act::Kind::issue: {
                    const Tape::MovingRequest& moving = tape->requests[act.amount];
                    pacer.issue_as(moving.request, origin_of(moving), weight, act.detail);
                    break;
                }
                case Act::Kind::await:
                    if (pacer.await(act.amount, act.may_pause)) return Stop::paused;
                    break;
                case Act::Kind::end_basic_block: pacer.end_basic_block(*act.step); break;
                case Act::Kind::may_run_ahead:
                    if (act.may_pause && pacer.has_run_ahead()) return Stop::paused;
                    break;
                case Act::Kind::order_memory: pacer.order_memory(*act.step); break;
                case Act::Kind::barrier: return Stop::barrier;
                case Act::Kind::finish: return Stop::finished;
            }
        }
    }

private:
    LineIndex origin_of(const Tape::MovingRequest& moving) const {
        const PerAxis& slope = moving.bytes_per_block;
        const std::int64_t bytes =
            slope[0] * offset[0] + slope[1] * offset[1] + slope[2] * offset[2];
        return {moving.request.pattern.origin.value + (bytes >> std::countr_zero(line_bytes))};
    }
};

}  // namespace warpcost
