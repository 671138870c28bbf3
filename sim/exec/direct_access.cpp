#include "sim/exec/direct_access.hpp"

#include <algorithm>

#include "base/threads/vectorised.hpp"
#include "sim/exec/interpreter.hpp"
#include "sim/exec/moves.hpp"

namespace warpcost {
namespace {

/// A buffer or a space whose bytes lie in one piece. With no bytes, it holds no address.
struct Arena {
    std::byte* bytes = nullptr;
    Region region;
    std::int64_t lane_pitch = 0;  ///< Each lane has its own local memory.
};

Arena buffer_arena(const Op& step, Grid& grid, std::uint64_t address) {
    Memory& memory = grid.memory;
    std::uint32_t buffer = step.memory().likely_target;
    if (buffer >= grid.launch.buffers.size()) buffer = memory.find(address, 1).value_or(no_index);
    if (buffer == no_index || memory.writable(buffer) == nullptr) return {};
    memory.note(buffer, step.kind == Kind::load ? Memory::was_read : Memory::was_written);
    return {memory.writable(buffer), memory.region(buffer)};
}

Arena arena_of(const Op& step, RunningWarp& warp, std::uint64_t address) {
    const Window window =
        step.memory().space == Space::generic ? window_of(address) : Window{step.memory().space};
    Block& block = warp.block();
    if (is_in_buffers(window.space)) return buffer_arena(step, block.grid(), address);
    const Region own = block.grid().private_region(window.space);
    const Region region{window.start + own.begin, own.size};
    if (window.space == Space::shared) return {block.shared() + own.begin, region};
    if (window.space == Space::parameter) return {};
    return {block.local(warp.index_in_block(), 0), region, static_cast<std::int64_t>(region.size)};
}

/// Each `Word` of the register, plus the step's offset, is an address. Calls `move` with the lanes'
/// places, if they are all aligned and in one arena.
template <class Word, class Move>
bool with_places(const Op& step, RunningWarp& warp, LaneMask lanes, Move move) {
    Register& source = warp[step.inputs[0]];
    const auto shift = static_cast<Word>(step.immediate);
    const std::uint64_t width = step.memory().width();
    if (source.is_affine() && lanes.has(0)) {
        const std::uint64_t first = static_cast<Word>(source.base<Word>() + shift);
        const std::int64_t stride = source.step<std::make_signed_t<Word>>();
        const Arena arena = arena_of(step, warp, first);
        if (stride != static_cast<std::int32_t>(stride) || ((first | stride) & (width - 1)) != 0 ||
            !arena.region.holds(first, width) ||
            !arena.region.holds(first + stride * lanes.last(), width))
            return false;
        move(arena.bytes + (first - arena.region.begin), stride + arena.lane_pitch, nullptr);
        return true;
    }
    const PerLane<Word>& words = source.lanes<Word>();
    const Word lead = words[lanes.first()];
    const Arena arena = arena_of(step, warp, static_cast<Word>(lead + shift));
    PerLane<std::uint64_t> offsets;
    std::uint64_t outside = arena.region.size - width;
    Word low_bits = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        const Word word = words[lane];
        const Word address = ((lanes.bits & lane_bits[lane]) != 0 ? word : lead) + shift;
        offsets[lane] = address - arena.region.begin;
        outside |= offsets[lane] | (arena.region.size - width - offsets[lane]);
        low_bits |= address;
    }
    if (static_cast<std::int64_t>(outside) < 0 || (low_bits & (width - 1)) != 0) return false;
    move(arena.bytes, arena.lane_pitch, &offsets);
    return true;
}

/// The places that `with_places` describes: `step` apart from `start`, and `offsets` further.
template <class Byte>
Places<Byte> places_from(Byte* start, std::int64_t step, const PerLane<std::uint64_t>* offsets,
                         PerLane<Byte*>& each) {
    if (offsets == nullptr) return {start, step};
    for (unsigned lane = 0; lane < warp_size; ++lane) each[lane] = start + (*offsets)[lane];
    if (step != 0) {
        for (unsigned lane = 0; lane < warp_size; ++lane) each[lane] += lane * step;
    }
    return {.each = &each};
}

template <class Element, class Address, Kind Which>
void access_directly(const Op& step, Warp& running, LaneMask lanes) {
    using Word = std::conditional_t<sizeof(Element) == 8, std::uint64_t, std::uint32_t>;
    auto& warp = static_cast<RunningWarp&>(running);
    const auto move = [&](std::byte* start, std::int64_t stride,
                          const PerLane<std::uint64_t>* offsets) {
        PerLane<std::conditional_t<Which == Kind::load, const std::byte*, std::byte*>> each;
        if constexpr (Which == Kind::load) {
            const auto from = places_from<const std::byte>(start, stride, offsets, each);
            const bool overwrites = warp.may_overwrite(step, lanes);
            for (std::size_t k = 0; k < step.outputs.size(); ++k) {
                load_words<Element, Word>(warp[step.outputs[k]], from, k * sizeof(Element), lanes,
                                          overwrites);
            }
        } else {
            const auto to = places_from(start, stride, offsets, each);
            for (std::size_t k = 1; k < step.inputs.size(); ++k) {
                store_words<Element, Word>(warp[step.inputs[k]], to, (k - 1) * sizeof(Element),
                                           step.memory().width(), lanes);
            }
        }
    };
    if (!with_places<Address>(step, warp, lanes, move)) warp.access_unobserved(step, lanes);
}

template <class Element>
Handler direct_handler(const Op& step) {
    const auto for_address = [&]<class Address>(Address) -> Handler {
        if (step.kind == Kind::load)
            return vectorised<access_directly<Element, Address, Kind::load>>();
        return vectorised<access_directly<Element, Address, Kind::store>>();
    };
    return step.inputs[0].kind == RegisterClass::wide ? for_address(std::uint64_t{})
                                                      : for_address(std::uint32_t{});
}

/// A load or a store whose registers are of its elements' own class.
bool is_usual_access(const Op& step) {
    if (step.action != Action::access || step.kind == Kind::atomic || step.memory().is_bulk() ||
        step.memory().hint == CacheHint::wgmma)
        return false;
    const unsigned bytes = step.memory().element_bytes;
    const auto suits = [&](Operand data) {
        return (data.kind == RegisterClass::wide) == (bytes == 8);
    };
    return (bytes >= 4 || !step.memory().sign_extends) &&
           std::ranges::all_of(step.outputs, suits) &&
           std::all_of(step.inputs.begin() + 1, step.inputs.end(), suits);
}

}  // namespace

[[gnu::noinline]] void RunningWarp::access_unobserved(const Op& step, LaneMask active) {
    Unobserved nobody;
    access(step, active, nobody);
}

void make_accesses_direct(Program& program) {
    for (Op& step : program.ops) {
        if (!is_usual_access(step)) continue;
        step.action = Action::compute;
        switch (step.memory().element_bytes) {
            case 1: step.handler = direct_handler<std::uint8_t>(step); break;
            case 2: step.handler = direct_handler<std::uint16_t>(step); break;
            case 4: step.handler = direct_handler<std::uint32_t>(step); break;
            default: step.handler = direct_handler<std::uint64_t>(step);
        }
    }
}

}  // namespace warpcost
