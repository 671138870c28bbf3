#include "sim/engine/sampling/prober.hpp"

#include <algorithm>
#include <numeric>

#include "base/threads/vectorised.hpp"

namespace warpcost::sim {
namespace {

constexpr double work_per_step = 14;
constexpr double work_per_event = 25;
constexpr double work_per_request = 80;
constexpr double work_per_line = 130;
constexpr double work_per_remote_request = 300;
constexpr double work_per_swap = 3000;  ///< Warps that collide try again and again.
constexpr double work_per_bundled_access = 100;
constexpr double cost_of_probing = 0.2;  ///< Against simulating.

}  // namespace

Prober::Prober(Grid& grid, const Coalescer& coalescer, const AccessRewrite& rewrite)
    : grid_(grid),
      rewrite_(rewrite),
      patterns_(coalescer, grid.program.accesses.size()),
      cluster_(grid, 0),
      skippers_(cluster_.warp_count()) {}

BlockWork Prober::probe(Count number, const LoopSampling& loops, const Listener& listener,
                        Count most_steps) {
    static const auto best_run = vectorised<run>();
    loops_ = &loops;
    listener_ = &listener;
    latest_.assign(grid_.program.accesses.size(), {});
    requests_.assign(skippers_.size(), 0);
    instructions_.assign(skippers_.size(), 0);
    work_ = {};
    counted_steps_ = 0;
    for (cluster_.start(number); !cluster_.is_finished() && cluster_.steps() < most_steps;) {
        cluster_.for_each_runnable([&](RunningWarp& warp, unsigned index) {
            running_ = &warp;
            skipper_ = &skippers_[index];
            last_step_ = cluster_.steps() + std::min(most_steps, ~Count{0} / 2) / skippers_.size();
            best_run(*this, warp);
        });
    }
    if (!cluster_.is_finished()) skippers_.assign(skippers_.size(), {});
    spent_ += work_.simulated * cost_of_probing;
    work_.steps = cluster_.steps();
    work_.instructions = std::accumulate(instructions_.begin(), instructions_.end(), 0.0);
    work_.longest_warp = std::ranges::max(instructions_) * static_cast<double>(skippers_.size()) /
                         std::max(1.0, work_.instructions);
    return work_;
}

bool Prober::pauses_before(const Op& op) {
    add(work_per_event * static_cast<double>(grid_.program.timing_of(op).lead_in.size()));
    return false;
}

void Prober::on_request(const Op& op, const Request& request) {
    const auto rewritten = [&] {
        WarpAccess access = request.as_access(op);
        rewrite_(op.id, running_->block().number(), running_->index_in_block(), access);
        return access;
    };
    const RequestPattern pattern =
        rewrite_.moves(op.id) ? patterns_.find(op, rewritten()) : patterns_.find(op, request);
    work_.transactions += static_cast<double>(pattern.cost->transactions * skipper_->weight());
    add(work_per_request + work_per_line * static_cast<double>(pattern.lines.size()));
    if (request.peer != nullptr) add(work_per_remote_request);
    if (op.memory().spins) add(work_per_swap);
    if (pattern.lines.empty() || request.space == Space::constant) return;
    work_.sectors += static_cast<double>(pattern.cost->sectors * skipper_->weight());
    if (skipper_ == skippers_.data()) note_walk(op, {request.address(request.lanes.first())});
    if (!*listener_ || !is_in_buffers(request.space)) return;
    const std::size_t warp = skipper_ - skippers_.data();
    (*listener_)({op, request, pattern, skipper_->weight(), requests_[warp], warp});
    requests_[warp] += skipper_->weight();
}

bool Prober::on_bundle(const Op& op, LaneMask /*active*/) {
    counted_steps_ += op.immediate;
    add(work_per_request + work_per_bundled_access * static_cast<double>(op.immediate));
    return true;
}

bool Prober::on_jump(const Op& op, LaneMask taken) {
    const Count steps = cluster_.steps();
    instructions_[skipper_ - skippers_.data()] +=
        static_cast<double>(skipper_->weight()) * grid_.program.blocks[op.id].all.instructions;
    add(static_cast<double>(steps - std::exchange(counted_steps_, steps)) * work_per_step);
    if (loops_->applies_to(op))
        skipper_->on_iteration(op, taken, grid_.program, *loops_, *running_);
    return steps >= last_step_;
}

void Prober::note_walk(const Op& op, ByteAddress address) {
    const ByteAddress before = std::exchange(latest_[op.id], address);
    const Count walked = (std::max(address, before) - std::min(address, before)).value;
    if (walked > 0) shortest_walk_ = std::min(shortest_walk_, walked);
}

}  // namespace warpcost::sim
