#pragma once

#include "sim/engine/simulate.hpp"

namespace warpcost::runtime {

/// L2 over the life of a program.
///
/// A copy or a set pushes out as much as it moves, so a benchmark that flushes the cache with one
/// gets a cold cache. It leaves nothing there for a kernel to find.
class ProgramCaches {
public:
    void note_transfer(Bytes bytes) { moved_ += bytes; }

    /// Stands for what the caches hold now: the last launch, and the bytes moved since.
    std::size_t past() const { return last_trail_ ^ moved_.value; }

    /// The caches as a launch that is about to be simulated finds them.
    LastingCaches& for_simulation();
    bool have_seen_a_launch() const { return caches_.l2 != nullptr; }

    /// Launches with the same trail are taken to leave the same lines. One that was not simulated
    /// is part of a loop, which leaves the caches as its earlier turns did.
    void end_launch(std::size_t trail);

private:
    LastingCaches caches_;
    std::size_t last_trail_ = 0;
    Bytes moved_;
    LineIndex next_filler_{1};  ///< Far below any allocation.
};

}  // namespace warpcost::runtime
