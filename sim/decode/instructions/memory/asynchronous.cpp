#include "sim/decode/calls/special_registers.hpp"
#include "sim/decode/instructions/family.hpp"
#include "sim/decode/instructions/memory/atomic.hpp"
#include "sim/decode/instructions/memory_modifiers.hpp"
#include "sim/launch/allocation.hpp"

// The data of every copy arrives at once. Only the time that a warp waits for it is deferred.

namespace warpcost::isa {
namespace {

Address advanced_by(Builder& b, Address address, Operand bytes) {
    const Type type = address.base.kind == RegisterClass::wide ? Type::u64 : Type::u32;
    return {b.value(op::add(type).free(), type, {address.base, b.resized(bytes, type)}),
            address.offset};
}

Operand masked(Builder& b, Operand value, u32 mask) {
    return b.value(op::logic(Logic::all, Type::b32).free(), Type::b32, {value, b.constant(mask)});
}

Operand relates(Builder& b, Operand value, Relation relation, u64 number) {
    return b.value(op::compare(relation, Type::u32).free(), Type::pred,
                   {value, b.constant(number)});
}

/// A short source may end with its buffer, so it is read in pieces that stay inside it.
void copy_short_source(Builder& b, Address to, Address from, Operand present, unsigned whole) {
    for (unsigned bytes = whole / 2; bytes > 0; bytes /= 2) {
        b.only_if(relates(b, masked(b, present, bytes), Relation::not_equal, 0), [&] {
            const Operand done = masked(b, present, 0 - 2 * bytes);
            const Operand piece = b.temporary(bit_type(bytes));
            b.load(hidden_access(Space::global, bytes), advanced_by(b, from, done), {piece});
            b.store(hidden_access(Space::shared, bytes), advanced_by(b, to, done), {piece});
        });
    }
}

/// Inputs: the source's address and how many bytes it has; `immediate` is the size of the copy.
/// The lanes that make a request are those with any bytes, but for one at the end of its buffer.
void run_find_requesting_lanes(const Op& instruction, Warp& warp, LaneMask active) {
    const PerLane<u32>& present = lanes_of<u32>(warp[instruction.inputs[1]]);
    const std::vector<Buffer>& buffers = warp.launch().buffers;
    const auto stays_in_buffer = [&](unsigned lane) {
        const ByteAddress first{lanes_of<u64>(warp[instruction.inputs[0]])[lane]};
        const auto found = buffer_at(buffers, first);
        return found && first + Bytes(instruction.immediate) <=
                            buffers[*found].address + buffers[*found].size;
    };
    LaneMask requesting;
    for (const unsigned lane : active) {
        if (present[lane] >= instruction.immediate || (present[lane] > 0 && stays_in_buffer(lane)))
            requesting |= LaneMask::only(lane);
    }
    warp[instruction.outputs[0]].set_mask(requesting, active);
}

bool is_predicate_register(Builder& b, const ptx::Operand& operand) {
    return operand.register_index &&
           b.frame().register_at(*operand.register_index).kind == RegisterClass::predicate;
}

void decode_cp_async(Builder& b) {
    const bool bypasses_l1 = b.require_one<bool>({"ca", "cg"});
    const std::size_t operands = b.operand_count() - (b.has("L2::cache_hint") ? 1 : 0);
    skip_l2_hints(b);
    if (take_space(b) != Space::shared || take_space(b) != Space::global)
        unsupported("it copies to .shared from .global");
    const Address to = b.address(0, Space::shared);
    const Address from = b.address(1, Space::global);
    const u64 bytes = b.literal(2);
    if (bytes != 4 && bytes != 8 && bytes != 16) unsupported("it copies 4, 8 or 16 bytes");

    Operands words(bytes / 4);
    std::ranges::generate(words, [&] { return b.temporary(Type::b32); });
    const auto load = [&] {
        b.load({.hint = bypasses_l1 ? CacheHint::bypass_l1 : CacheHint::cache_in_l1,
                .element_bytes = 4,
                .is_asynchronous = true},
               from, words);
    };
    const auto store = [&] { b.store(hidden_access(Space::shared, 4), to, words); };
    if (operands < 4 ||
        (b.operand(3).kind == ptx::Operand::Kind::integer && b.literal(3) == bytes)) {
        load();
        return store();
    }
    const auto clear = [&] {
        for (const Operand word : words) b.copy(word, b.constant(0));
    };
    clear();
    if (is_predicate_register(b, b.operand(3))) {
        b.only_if(b.value(op::invert(Type::pred), Type::pred, {b.source(3, Type::pred)}), load);
        return store();
    }
    const Operand present = b.source(3, Type::u32);
    const Operand source =
        b.value(op::add(Type::u64).free(), Type::u64,
                {b.resized(from.base, Type::u64), b.constant(from.offset, Type::u64)});
    b.only_if(
        b.value(Computation{run_find_requesting_lanes}.with(bytes), Type::pred, {source, present}),
        load);
    b.only_if(relates(b, present, Relation::less, bytes), clear);
    store();
    copy_short_source(b, to, from, present, static_cast<unsigned>(bytes));
}

void decode_commit_group(Builder& b) { b.emit(Kind::commit_copies); }
void decode_wait_group(Builder& b) { b.emit(Kind::await_copies, {}, {}, b.literal(0)); }

void decode_wait_all(Builder& b) {
    b.emit(Kind::commit_copies);
    b.emit(Kind::await_copies);
}

/// The 64 bits of an mbarrier, which are opaque to programs.
struct BarrierState {
    static constexpr unsigned field_bits = 21;
    static constexpr u64 field_mask = (u64{1} << field_bits) - 1;

    u64 pending;
    u64 expected;
    u64 bytes_due;
    u64 phase;

    static BarrierState of(u64 bits) {
        return {bits & field_mask, (bits >> field_bits) & field_mask,
                (bits >> 2 * field_bits) & field_mask, bits >> 63};
    }

    /// When nothing is outstanding, the next phase begins.
    u64 settled() const {
        const bool completes = ((pending | bytes_due) & field_mask) == 0;
        return ((completes ? expected : pending) & field_mask) |
               ((expected & field_mask) << field_bits) |
               ((bytes_due & field_mask) << 2 * field_bits) |
               ((completes ? phase ^ 1 : phase) << 63);
    }
};

u64 fresh_barrier(u32 count) { return BarrierState{count, count, 0, 0}.settled(); }
u32 pending_arrivals(u64 state) { return static_cast<u32>(BarrierState::of(state).pending); }
u32 barrier_phase(u64 state) { return static_cast<u32>(BarrierState::of(state).phase); }

enum class BarrierChange { arrive, arrive_and_drop, complete };

template <BarrierChange Change>
u64 changed_barrier(u64 old, u64 arrivals, u64 bytes) {
    BarrierState state = BarrierState::of(old);
    state.pending -= arrivals;
    if (Change == BarrierChange::arrive_and_drop) state.expected -= arrivals;
    state.bytes_due += Change == BarrierChange::complete ? 0 - bytes : bytes;
    return state.settled();
}

MemoryOperand barrier_access(Space space) {
    MemoryOperand memory = hidden_access(space, sizeof(u64));
    memory.is_volatile = true;
    return memory;
}

Space take_barrier_space(Builder& b) {
    b.accept_type();
    const Ordering ignored(b);  // Shared memory is never reordered around a volatile access.
    return take_space(b);
}

template <BarrierChange Change>
Instruction& change_barrier(Builder& b, Space space, Address barrier, Operands old,
                            Operand arrivals, Operand bytes) {
    Instruction& made =
        b.emit(Kind::atomic, std::move(old), {barrier.base, arrivals, bytes}, barrier.offset);
    made.memory = barrier_access(space);
    made.memory.update = changed_barrier<Change>;
    made.cost = cost::shuffle();
    return made;
}

void decode_mbarrier_init(Builder& b) {
    const Space space = take_barrier_space(b);
    const Operand state =
        b.value({lane_by_lane<fresh_barrier>()}, Type::b64, {b.source(1, Type::u32)});
    b.store(barrier_access(space), b.address(0, space), {state});
}

void decode_mbarrier_inval(Builder& b) {
    const Space space = take_barrier_space(b);
    b.store(barrier_access(space), b.address(0, space), {b.constant(0, Type::b64)});
}

template <BarrierChange Change>
void decode_mbarrier_arrive(Builder& b) {
    const Space space = take_barrier_space(b);
    b.accept("noComplete");
    Operand arrivals = b.constant(1);
    Operand bytes = b.constant(0);
    if (b.accept("expect_tx")) {
        bytes = b.source(2, Type::u32);
    } else if (b.operand_count() > 2) {
        arrivals = b.source(2, Type::u32);
    }
    change_barrier<Change>(b, space, b.address(1, space), {b.target(0, Type::b64)}, arrivals,
                           bytes);
}

template <BarrierChange Change>
void decode_mbarrier_bytes(Builder& b) {
    const Space space = take_barrier_space(b);
    change_barrier<Change>(b, space, b.address(0, space), {}, b.constant(0),
                           b.source(1, Type::u32));
}

void decode_mbarrier_wait(Builder& b) {
    const Space space = take_barrier_space(b);
    const Computation phase{lane_by_lane<barrier_phase>()};
    const Operand awaited = b.accept("parity")
                                ? masked(b, b.source(2, Type::u32), 1)
                                : b.value(phase, Type::u32, {b.source(2, Type::b64)});
    if (b.operand_count() > 3) b.operand(3);  // A hint of how long to wait.
    const Operand state = b.temporary(Type::b64);
    b.load(barrier_access(space), b.address(1, space), {state}).cost = cost::shuffle();
    b.compute(op::compare(Relation::not_equal, Type::u32).free(), {b.target(0, Type::pred)},
              {b.value(phase, Type::u32, {state}), awaited});
}

void decode_mbarrier_pending_count(Builder& b) {
    b.apply({lane_by_lane<pending_arrivals>(), cost::alu()}, Type::u32, {b.take_type()});
}

/// Without .noinc it adds an arrival to wait for, and makes it when the copies are done.
void decode_arrive_after_copies(Builder& b) {
    const Space space = take_barrier_space(b);
    change_barrier<BarrierChange::arrive>(b, space, b.address(0, space), {},
                                          b.constant(b.accept("noinc") ? 1 : 0), b.constant(0))
        .memory.is_asynchronous = true;
}

/// One side of a bulk copy, in units of 16 B. The side in shared memory makes no request.
MemoryOperand in_bulk(MemoryOperand memory) {
    constexpr unsigned unit = 16;
    if (memory.space != Space::global && memory.space != Space::shared)
        unsupported("it copies between .global and .shared");
    memory.hint = CacheHint::bulk;
    memory.elements = static_cast<u8>(unit / memory.element_bytes);
    memory.is_hidden = memory.space == Space::shared;
    return memory;
}

Instruction& read_in_bulk(Builder& b, Space space, Address from, Operand bytes) {
    Instruction& made = b.emit(Kind::load, {}, {from.base, bytes}, from.offset);
    made.memory = in_bulk({.space = space, .element_bytes = 8, .is_asynchronous = true});
    return made;
}

/// A read and a write, which moves the data. A register ties them for the analyses.
template <Kind Write>
void decode_bulk_copy(Builder& b) {
    if (b.has("tensor")) unsupported("copies by tensor map are not supported");
    if (b.has("shared::cluster")) require_lone_block(b);
    const bool signals = b.require_one<bool>({"bulk_group", "mbarrier::complete_tx::bytes"});
    const Ordering ignored(b);
    const Space to_space = take_space(b);
    const Space from_space = take_space(b);
    skip_l2_hints(b);
    const MemoryOperand written = Write == Kind::atomic
                                      ? take_update(b, b.take_type(), to_space)
                                      : MemoryOperand{.space = to_space, .element_bytes = 8};
    const Address to = b.address(0, to_space);
    const Address from = b.address(1, from_space);
    const Operand bytes = b.source(2, Type::u32);
    const Operand source = b.value(op::add(Type::u64).free(), Type::u64,
                                   {b.resized(from.base, Type::u64),
                                    b.constant(from.offset + window_start(from_space), Type::u64)});
    const Operand tie = b.temporary(Type::b32);
    read_in_bulk(b, from_space, from, bytes).outputs = {tie};
    b.emit(Write, {}, {to.base, bytes, source, tie}, to.offset).memory = in_bulk(written);
    if (!signals) return;
    change_barrier<BarrierChange::complete>(b, Space::shared, b.address(3, Space::shared), {},
                                            b.constant(0), bytes)
        .memory.is_asynchronous = true;
}

void decode_bulk_prefetch(Builder& b) {
    if (b.has("tensor")) unsupported("copies by tensor map are not supported");
    b.accept("L2");
    const Space space = take_space(b);
    skip_l2_hints(b);
    const Address from = b.address(0, space);
    // Volatile, so that it stays though nothing uses it.
    read_in_bulk(b, space, from, b.source(1, Type::u32)).memory.is_volatile = true;
}

void decode_bulk_bookkeeping(Builder& b) {
    b.accept("read");
    if (b.operand_count() > 0) b.operand(b.operand_count() - 1);
    b.idle(cost::control());
}

constexpr auto asynchronous_rows = std::to_array<Row>({
    {"cp.async", "", decode_cp_async, ".ca .cg; a short or ignored source is filled with zeros"},
    {"cp.async.commit_group", "", decode_commit_group},
    {"cp.async.wait_group", "", decode_wait_group},
    {"cp.async.wait_all", "", decode_wait_all},
    {"cp.async.mbarrier.arrive", "b64", decode_arrive_after_copies, ".noinc"},
    {"cp.async.bulk", "", decode_bulk_copy<Kind::store>,
     "Without a tensor map. The global side is counted, in requests of up to 512 B"},
    {"cp.reduce.async.bulk", "b32 b64 u32 u64 s32 s64 f32 f64 f16 bf16",
     decode_bulk_copy<Kind::atomic>, "As `cp.async.bulk`"},
    {"cp.async.bulk.commit_group", "", decode_bulk_bookkeeping},
    {"cp.async.bulk.wait_group", "", decode_bulk_bookkeeping, ".read"},
    {"cp.async.bulk.prefetch", "", decode_bulk_prefetch,
     "Counted as a load that nothing waits for"},
    {"mbarrier.init", "b64", decode_mbarrier_init},
    {"mbarrier.inval", "b64", decode_mbarrier_inval},
    {"mbarrier.arrive", "b64", decode_mbarrier_arrive<BarrierChange::arrive>,
     ".expect_tx .noComplete"},
    {"mbarrier.arrive_drop", "b64", decode_mbarrier_arrive<BarrierChange::arrive_and_drop>,
     ".expect_tx .noComplete"},
    {"mbarrier.expect_tx", "b64", decode_mbarrier_bytes<BarrierChange::arrive>},
    {"mbarrier.complete_tx", "b64", decode_mbarrier_bytes<BarrierChange::complete>},
    {"mbarrier.test_wait", "b64", decode_mbarrier_wait, ".parity"},
    {"mbarrier.try_wait", "b64", decode_mbarrier_wait, ".parity"},
    {"mbarrier.pending_count", "b64", decode_mbarrier_pending_count},
});

}  // namespace

Family asynchronous_instructions() {
    return {"Asynchronous copies and their barriers", asynchronous_rows};
}

}  // namespace warpcost::isa
