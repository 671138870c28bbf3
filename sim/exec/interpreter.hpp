#pragma once

// The interpreter's loop. It is a template so that each observer's code is compiled into it.

#include "sim/exec/block.hpp"

namespace warpcost {

/// An observer that does nothing; others hide the members that they need. Those that return a flag
/// can pause the warp, which then resumes after that step.
struct Unobserved {
    static void before_computing(const Op& /*step*/, LaneMask /*active*/) {}
    static void before_access(const Op& /*step*/, LaneMask /*active*/) {}
    /// An access, or its part in one space. `on_idle_access` is for one with no active lane.
    static void on_request(const Op& /*step*/, const Request& /*request*/) {}
    static void on_idle_access(const Op& /*step*/) {}
    /// Once for a bulk copy, however many requests it makes, and for each use of an mbarrier.
    static void on_issue(const Op& /*step*/) {}
    /// A look at the mbarrier of the request's first lane, or a change to it.
    static void on_mbarrier(const Op& /*step*/, const Request& /*request*/, bool /*ends_phase*/) {}
    /// An access that is checked but makes no request, as one to the kernel's parameters.
    static void on_uncounted_access(const Op& /*step*/, const Request& /*request*/) {}
    /// True if it has dealt with the bundle's accesses, which are then skipped.
    static bool on_bundle(const Op& /*step*/, LaneMask /*active*/) { return false; }
    static bool on_wait(const Op& /*step*/) { return false; }
    static void on_count(const Op& /*step*/) {}
    static bool on_jump(const Op& /*step*/, LaneMask /*taken*/) { return false; }
    static void on_other(const Op& /*step*/) {}
};

inline LaneMask RunningWarp::guarded_lanes(const Op& step) {
    if (!step.guard) return running_;
    const LaneMask holds = (*this)[*step.guard].mask();
    return running_ & (step.guard_negated ? ~holds : holds);
}

/// The addresses in `source` plus the step's offset, as a base and a step where they have that
/// form.
inline void read_addresses(const Op& step, Register& source, unsigned lead, Request& request) {
    const bool is_wide = step.inputs[0].kind == RegisterClass::wide;
    request.is_affine = source.is_affine();
    if (is_wide && request.is_affine) {
        request.stride = source.step<std::uint64_t>();
        request.base = source.base<std::uint64_t>() + step.immediate;
    } else if (request.is_affine) {
        request.stride = sign_extended(source.step<std::uint32_t>(), 4);
        const auto first = static_cast<std::uint32_t>(source.base<std::uint32_t>() +
                                                      step.immediate + lead * request.stride);
        request.base = first - lead * request.stride;
    } else if (is_wide) {
        const auto& values = source.lanes<std::uint64_t>();
        for (unsigned lane = 0; lane < warp_size; ++lane)
            request.addresses[lane] = values[lane] + step.immediate;
    } else {
        const auto& values = source.lanes<std::uint32_t>();
        const auto offset = static_cast<std::uint32_t>(step.immediate);
        for (unsigned lane = 0; lane < warp_size; ++lane)
            request.addresses[lane] = values[lane] + offset;
    }
}

/// Succeeds if all lanes are aligned and within one buffer or space, as they nearly always are.
inline bool RunningWarp::resolve_quickly(const Op& step, LaneMask lanes, Request& request) {
    const unsigned lead = lanes.first();
    request.lanes = lanes;
    request.spans_buffers = false;
    read_addresses(step, (*this)[step.inputs[0]], lead, request);

    std::uint64_t first = request.address(lead);
    request.space = step.memory().space;
    if (request.space == Space::generic) {
        const Window window = window_of(first);
        if (window.space == Space::parameter) return false;
        request.space = window.space;
        first -= window.start;
        request.base -= window.start;
        if (!request.is_affine) {
            for (std::uint64_t& address : request.addresses) address -= window.start;
        }
    }

    const std::uint64_t width = step.memory().width();
    Region region;
    request.peer = nullptr;
    if (!is_in_buffers(request.space)) {
        if (grid_->cluster_size > 1 && request.space == Space::shared)
            resolve_in_cluster(step, first, request);
        region = grid_->private_region(request.space);
        request.target = grid_->variable_at(request.space, first, step.memory().likely_target);
    } else {
        const Memory& memory = grid_->memory;
        const bool as_expected = step.memory().likely_target < launch_->buffers.size() &&
                                 memory.region(step.memory().likely_target).holds(first, width);
        request.target = as_expected ? step.memory().likely_target
                                     : memory.find(first, width).value_or(no_index);
        if (request.target == no_index) return false;
        region = memory.region(request.target);
    }
    if (!region.holds(first, width)) return false;

    if (request.is_affine) {
        constexpr std::uint64_t longest_step = Count{1} << 48;  // So that no lane wraps around.
        return ((first | request.stride) & (width - 1)) == 0 &&
               request.stride + longest_step < 2 * longest_step &&
               region.holds(request.address(lanes.last()), width);
    }
    // Idle lanes copy the first, so that the rest of the model can take all 32 as they are.
    for (const unsigned lane : ~lanes) request.addresses[lane] = first;
    std::uint64_t outside = 0;
    std::uint64_t low_bits = 0;
    for (const std::uint64_t address : request.addresses) {
        const std::uint64_t offset = address - region.begin;
        outside |= offset | (region.size - width - offset);
        low_bits |= address;
    }
    return static_cast<std::int64_t>(outside) >= 0 && (low_bits & (width - 1)) == 0;
}

/// Each lane's copy reaches memory as the requests of a whole warp would, in aligned pieces.
template <class Observer>
[[gnu::noinline]] void RunningWarp::access_in_bulk(const Op& step, LaneMask active,
                                                   Observer& observer) {
    if (active.none()) return;
    if (step.memory().content == Content::tensor_map) return read_tensor_map(step, active);
    const std::uint64_t width = step.memory().width();
    const std::uint64_t longest = warp_size * width;
    observer.on_issue(step);
    for (const unsigned lane : active) {
        Request request{.space = step.memory().space, .is_affine = true, .stride = width};
        for (const BulkSpan& span : bulk_spans(step, lane)) {
            request.peer = span.peer;
            request.target = span.buffer;
            const std::uint64_t end = span.first + span.bytes;
            for (request.base = span.first; request.base < end;) {
                const std::uint64_t piece =
                    span.piece != 0 ? span.piece : longest - request.base % longest;
                const std::uint64_t bytes = std::min(piece, end - request.base);
                request.lanes = LaneMask::lowest((bytes + width - 1) / width);
                observer.on_request(step, request);
                request.base += bytes;
            }
        }
        if (step.evaluated && step.kind != Kind::load) write_in_bulk(step, lane);
    }
}

template <class Observer>
[[gnu::noinline]] void RunningWarp::access_mbarrier(const Op& step, LaneMask active,
                                                    Observer& observer) {
    if (active.any()) observer.on_issue(step);
    Request request;
    for (LaneMask left = active; left.any(); left &= ~request.lanes) {
        if (!resolve_quickly(step, left, request)) resolve_lane_by_lane(step, left, request);
        const unsigned lead = request.lanes.first();
        if (request.space != Space::shared)
            fault(step, lead, FaultKind::out_of_bounds, "an mbarrier must be in shared memory");
        if (!request.is_affine || request.stride != 0) {
            for (const unsigned lane : LaneMask{request.lanes}) {
                if (request.address(lane) != request.address(lead))
                    request.lanes &= ~LaneMask::only(lane);
            }
        }
        if (step.kind == Kind::load) load(step, request, false);
        observer.on_mbarrier(step, request,
                             step.kind != Kind::load && update_mbarrier(step, request));
    }
}

template <class Observer>
void RunningWarp::access(const Op& step, LaneMask active, Observer& observer) {
    if (step.memory().is_bulk()) return access_in_bulk(step, active, observer);
    if (step.memory().content == Content::mbarrier) return access_mbarrier(step, active, observer);
    Request request;
    observer.before_access(step, active);
    for (LaneMask left = active; left.any(); left &= ~request.lanes) {
        if (!resolve_quickly(step, left, request)) resolve_lane_by_lane(step, left, request);
        if (step.memory().is_hidden || request.space == Space::parameter) {
            observer.on_uncounted_access(step, request);
        } else {
            observer.on_request(step, request);
        }
        if (step.evaluated)
            transfer(step, request, request.lanes == active && may_overwrite(step, active));
    }
}

inline bool RunningWarp::synchronise(const Op& step, LaneMask active) {
    if (active != live_) return synchronise_apart(step, active);
    if (step.evaluated && step.kind == Kind::compute) step.handler(step, *this, active);
    ++pc_;
    return true;
}

inline bool RunningWarp::follow(const Op& jump, LaneMask taken) {
    if (jump.taken() <= pc_ && taken.any()) {
        if (block_->steps > grid_->options.limits.block_steps) fault_endless(jump);
        // Lanes that poll in vain step aside for other warps, and in the end for their own.
        constexpr unsigned patience_with_other_warps = 32;
        if (jump.may_spin()) spins_ = taken == running_ ? spins_ + 1 : 0;
        if (jump.may_spin() && spins_ > 0 && spins_ % patience_with_other_warps == 0) {
            pc_ = jump.taken();
            if (spins_ < jump.patience) return false;
            spins_ = 0;
            set_aside(jump.taken(), taken, Group::State::yielding);
            return pick_group();
        }
    } else if (jump.may_spin()) {
        spins_ = 0;
    }
    const std::uint32_t next = taken.any() ? jump.taken() : jump.otherwise();
    if ((taken.any() && taken != running_) || next >= next_group_pc_) return split(jump, taken);
    pc_ = next;
    return true;
}

template <class Observer>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): the hot loop, with a case per action.
Stop RunningWarp::run(Observer& observer) {
    const Op* const steps = grid_->program.ops.data();
    for (;;) {
        const Op* step = &steps[pc_];
        const Op* const first = step;
        for (; step->action == Action::compute; ++step) {
            const LaneMask active = guarded_lanes(*step);
            if (active.none()) continue;
            observer.before_computing(*step, active);
            step->handler(*step, *this, active);
        }
        block_->steps += step - first + 1;
        pc_ = step - steps;
        const LaneMask active = guarded_lanes(*step);
        switch (step->action) {
            case Action::access:
                if (active.none()) observer.on_idle_access(*step);
                access(*step, active, observer);
                break;
            case Action::jump: {
                const bool pauses = observer.on_jump(*step, active);
                if (!follow(*step, active)) return stop();
                if (pauses) return Stop::paused;
                continue;
            }
            case Action::wait:
                if (!observer.on_wait(*step)) break;
                ++pc_;
                return Stop::paused;
            case Action::bundle:
                if (!observer.on_bundle(*step, active)) break;
                pc_ += step->immediate;
                block_->steps += step->immediate;
                break;
            case Action::count:
                if (active.any()) observer.on_count(*step);
                break;
            case Action::sync:
                if (active.any()) observer.before_computing(*step, active);
                if (active.any() && step->kind == Kind::fence) observer.on_other(*step);
                if (!synchronise(*step, active)) return stop();
                continue;
            default:
                if (active.none()) break;
                observer.on_other(*step);
                if (!run_other(*step, active)) return stop();
                continue;
        }
        ++pc_;
    }
}

}  // namespace warpcost
