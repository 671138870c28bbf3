#pragma once

// The interpreter's loop. It is a template so that each observer's code is compiled into it.

#include "sim/exec/block.hpp"

namespace warpcost::sim {

/// An observer that does nothing; others hide the members that they need.
struct Unobserved {
    /// Before any op but a computation. After a pause here, it is asked about the same op again.
    static bool pauses_before(const Op& /*op*/) { return false; }
    static void before_computing(const Op& /*op*/, LaneMask /*active*/) {}
    /// How many computations it has made itself, from this one on.
    static std::uint32_t compute(const Op& /*op*/, RunningWarp& /*warp*/, LaneMask /*active*/) {
        return 0;
    }
    static void before_access(const Op& /*op*/, LaneMask /*active*/) {}
    /// An access, or its part in one space.
    static void on_request(const Op& /*op*/, const Request& /*request*/) {}
    /// A look at the mbarrier of the request's first lane, or a change to it.
    static void on_mbarrier(const Op& /*op*/, const Request& /*request*/, bool /*ends_phase*/) {}
    /// An access that is checked but makes no request, as one to the kernel's parameters.
    static void on_uncounted_access(const Op& /*op*/, const Request& /*request*/) {}
    /// True if it has dealt with the bundle's accesses, which are then skipped.
    static bool on_bundle(const Op& /*op*/, LaneMask /*active*/) { return false; }
    static void on_wait(const Op& /*op*/) {}
    static void on_count(const Op& /*op*/) {}
    /// True to pause the warp after the jump.
    static bool on_jump(const Op& /*op*/, LaneMask /*taken*/) { return false; }
    static void on_other(const Op& /*op*/) {}
};

inline LaneMask RunningWarp::guarded_lanes(const Op& op) {
    if (!op.guard) return running_;
    const LaneMask holds = (*this)[*op.guard].mask();
    return running_ & (op.guard_negated ? ~holds : holds);
}

/// The addresses in `source` plus the op's offset, as a base and an op where they have that
/// form.
inline void read_addresses(const Op& op, Register& source, unsigned lead, Request& request) {
    const bool is_wide = op.inputs[0].kind == RegisterClass::wide;
    request.is_affine = source.is_affine();
    if (is_wide && request.is_affine) {
        request.stride = source.step<std::uint64_t>();
        request.base = source.base<std::uint64_t>() + op.immediate;
    } else if (request.is_affine) {
        request.stride = sign_extended(source.step<std::uint32_t>(), 4);
        const auto first = static_cast<std::uint32_t>(source.base<std::uint32_t>() + op.immediate +
                                                      lead * request.stride);
        request.base = first - lead * request.stride;
    } else if (is_wide) {
        const auto& values = source.lanes<std::uint64_t>();
        for (unsigned lane = 0; lane < warp_size; ++lane)
            request.addresses[lane] = values[lane] + op.immediate;
    } else {
        const auto& values = source.lanes<std::uint32_t>();
        const auto offset = static_cast<std::uint32_t>(op.immediate);
        for (unsigned lane = 0; lane < warp_size; ++lane)
            request.addresses[lane] = values[lane] + offset;
    }
}

/// Succeeds if all lanes are aligned and within one buffer or space, as they nearly always are.
inline bool RunningWarp::resolve_quickly(const Op& op, LaneMask lanes, Request& request) {
    const unsigned lead = lanes.first();
    request.lanes = lanes;
    request.spans_buffers = false;
    read_addresses(op, (*this)[op.inputs[0]], lead, request);

    std::uint64_t first = request.address(lead);
    request.space = op.memory().space;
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

    const std::uint64_t width = op.memory().width();
    Region region;
    request.peer = nullptr;
    if (!is_in_buffers(request.space)) {
        if (grid_->cluster_size > 1 && request.space == Space::shared)
            resolve_in_cluster(op, first, request);
        region = grid_->private_region(request.space);
        request.target = grid_->variable_at(request.space, first, op.memory().likely_target);
    } else {
        const Memory& memory = grid_->memory;
        const bool as_expected = op.memory().likely_target < launch_->buffers.size() &&
                                 memory.region(op.memory().likely_target).holds(first, width);
        request.target =
            as_expected ? op.memory().likely_target : memory.find(first, width).value_or(no_index);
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
    for (const unsigned lane : ~request.lanes) request.addresses[lane] = first;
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
[[gnu::noinline]] void RunningWarp::access_in_bulk(const Op& op, LaneMask active,
                                                   Observer& observer) {
    if (active.none()) return;
    if (op.memory().content == Content::tensor_map) return read_tensor_map(op, active);
    const std::uint64_t width = op.memory().width();
    if (op.kind == Kind::load && op.memory().is_volatile && active.count() > 1) {
        const Request request = prefetched_pieces(op, active);
        if (request.lanes.any()) observer.on_request(op, request);
        active &= ~request.lanes;
    }
    const std::uint64_t longest = warp_size * width;
    for (const unsigned lane : active) {
        Request request{.space = op.memory().space, .is_affine = true, .stride = width};
        for (const BulkSpan& span : bulk_spans(op, lane)) {
            request.peer = span.peer;
            request.target = span.buffer;
            const std::uint64_t end = span.first + span.bytes;
            for (request.base = span.first; request.base < end;) {
                const std::uint64_t piece =
                    span.piece != 0 ? span.piece : longest - request.base % longest;
                const std::uint64_t bytes = std::min(piece, end - request.base);
                request.lanes = LaneMask::lowest((bytes + width - 1) / width);
                observer.on_request(op, request);
                request.base += bytes;
            }
        }
        if (op.evaluated && op.kind != Kind::load) write_in_bulk(op, lane);
    }
}

template <class Observer>
[[gnu::noinline]] void RunningWarp::access_mbarrier(const Op& op, LaneMask active,
                                                    Observer& observer) {
    Request request;
    for (LaneMask left = active; left.any(); left &= ~request.lanes) {
        if (!resolve_quickly(op, left, request)) resolve_lane_by_lane(op, left, request);
        const unsigned lead = request.lanes.first();
        if (request.space != Space::shared)
            fault(op, lead, FaultKind::out_of_bounds, "an mbarrier must be in shared memory");
        if (!request.is_affine || request.stride != 0) {
            for (const unsigned lane : LaneMask{request.lanes}) {
                if (request.address(lane) != request.address(lead))
                    request.lanes &= ~LaneMask::only(lane);
            }
        }
        if (op.kind == Kind::load) load(op, request, false);
        observer.on_mbarrier(op, request, op.kind != Kind::load && update_mbarrier(op, request));
    }
}

template <class Observer>
void RunningWarp::access(const Op& op, LaneMask active, Observer& observer) {
    if (op.memory().moves_runs()) return access_in_bulk(op, active, observer);
    if (op.memory().content == Content::mbarrier) return access_mbarrier(op, active, observer);
    Request request;
    observer.before_access(op, active);
    for (LaneMask left = active; left.any(); left &= ~request.lanes) {
        if (!resolve_quickly(op, left, request)) resolve_lane_by_lane(op, left, request);
        if (op.memory().is_hidden || request.space == Space::parameter) {
            observer.on_uncounted_access(op, request);
        } else {
            observer.on_request(op, request);
        }
        if (op.evaluated)
            transfer(op, request, request.lanes == active && may_overwrite(op, active));
    }
}

inline bool RunningWarp::synchronise(const Op& op, LaneMask active) {
    if (active != live_) return synchronise_apart(op, active);
    if (op.evaluated && op.kind == Kind::compute) op.handler(op, *this, active);
    ++pc_;
    return true;
}

inline bool RunningWarp::follow(const Op& jump, LaneMask taken) {
    if (jump.taken() <= pc_ && taken.any()) {
        if (block_->steps > grid_->options.limits.block_steps) fault_endless(jump);
        // Lanes that poll in vain op aside for other warps, and in the end for their own.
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
        const Op* op = &steps[pc_];
        const Op* const first = op;
        for (; op->action == Action::compute; ++op) {
            const LaneMask active = guarded_lanes(*op);
            if (active.none()) continue;
            observer.before_computing(*op, active);
            if (const std::uint32_t done = observer.compute(*op, *this, active)) {
                op += done - 1;
            } else {
                op->handler(*op, *this, active);
            }
        }
        block_->steps += op - first;
        pc_ = op - steps;
        if (observer.pauses_before(*op)) return Stop::paused;
        ++block_->steps;
        const LaneMask active = guarded_lanes(*op);
        switch (op->action) {
            case Action::access: access(*op, active, observer); break;
            case Action::jump: {
                const bool pauses = observer.on_jump(*op, active);
                if (!follow(*op, active)) return stop();
                if (pauses) return Stop::paused;
                continue;
            }
            case Action::wait: observer.on_wait(*op); break;
            case Action::bundle:
                if (!observer.on_bundle(*op, active)) break;
                pc_ += op->immediate;
                block_->steps += op->immediate;
                break;
            case Action::count:
                if (active.any()) observer.on_count(*op);
                break;
            case Action::sync:
                if (active.any()) observer.before_computing(*op, active);
                if (active.any() && op->kind == Kind::fence) observer.on_other(*op);
                if (!synchronise(*op, active)) return stop();
                continue;
            default:
                if (active.none()) break;
                observer.on_other(*op);
                if (!run_other(*op, active)) return stop();
                continue;
        }
        ++pc_;
    }
}

}  // namespace warpcost::sim
