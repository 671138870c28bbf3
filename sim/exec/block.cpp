#include "sim/exec/block.hpp"

#include <algorithm>

namespace warpcost {

Block::Block(Grid& grid, unsigned sm)
    : grid_(grid),
      sm_(sm),
      registers_(new Register[std::size_t{grid.program.register_count} * grid.warps_per_block()]) {
    const Program& program = grid.program;
    warps_.reserve(grid.warps_per_block());
    for (unsigned index = 0; index < grid.warps_per_block(); ++index) {
        warps_.emplace_back(grid, *this, index,
                            registers_.get() + std::size_t{index} * program.register_count);
    }
    if (grid.evaluates(Space::shared))
        shared_.resize((program.shared_reserved + program.shared_bytes).value);
    if (grid.evaluates(Space::local))
        local_.resize(program.local_bytes.value * warps_.size() * warp_size);
}

void Block::start(Count number) {
    number_ = number;
    position_ = grid_.launch.grid.position(number);
    unfinished_ = WarpMask::lowest(warps_.size());
    waiting_ = released_ = {};
    steps = 0;
    if (std::exchange(used_barriers_, false)) barriers_ = {};
    // What a block finds there must not depend on which block had its place before.
    std::ranges::fill(shared_, std::byte{});
    std::ranges::fill(local_, std::byte{});
    for (RunningWarp& warp : warps_) warp.restart();
}

void Block::arrive(unsigned warp, unsigned barrier, unsigned threads, bool waits) {
    used_barriers_ = true;
    Barrier& reached = barriers_[barrier % barrier_count];
    ++reached.arrived;
    reached.expected = (threads + warp_size - 1) / warp_size;
    if (waits) {
        reached.waiting |= WarpMask::only(warp);
        waiting_ |= WarpMask::only(warp);
    }
    open_if_complete(reached);
    check_progress();
}

void Block::finish(unsigned warp) {
    unfinished_ &= ~WarpMask::only(warp);
    if (waiting_.none()) return;
    for (Barrier& barrier : barriers_) open_if_complete(barrier);
    check_progress();
}

void Block::open_if_complete(Barrier& barrier) {
    if (barrier.arrived == 0 ||
        barrier.arrived < (barrier.expected == 0 ? unfinished_.count() : barrier.expected))
        return;
    for (const unsigned warp : barrier.waiting) warps_[warp].leave_barrier();
    released_ |= barrier.waiting;
    waiting_ &= ~barrier.waiting;
    barrier = {.last_votes = barrier.votes};
}

void Block::check_progress() {
    if (is_finished() || runnable().any()) return;
    const RunningWarp& stuck = warps_[waiting_.first()];
    stuck.fault(stuck.current_step(), stuck.live().first(), FaultKind::deadlock,
                "this barrier never completes: every warp of the block is waiting, and none can "
                "bring the threads that it expects");
}

}  // namespace warpcost
