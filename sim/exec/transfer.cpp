// Moves the values of the accesses that are evaluated.

#include <cstring>

#include "base/system/vectorised.hpp"
#include "sim/exec/block.hpp"

namespace warpcost {
namespace {

/// Where each lane's bytes are: at even steps from `start`, or anywhere.
template <class Byte>
struct Places {
    Byte* start = nullptr;
    std::int64_t step = 0;
    const PerLane<Byte*>* each = nullptr;

    Byte* operator[](unsigned lane) const {
        return each != nullptr ? (*each)[lane] : start + lane * step;
    }
};

template <class Element>
Element element_at(const std::byte* bytes) {
    Element element;
    std::memcpy(&element, bytes, sizeof element);
    return element;
}

template <class Element, class Word>
void load_words(Register& output, Places<const std::byte> from, std::size_t offset, LaneMask lanes,
                bool overwrites) {
    const auto word = [&](const std::byte* bytes) {
        return static_cast<Word>(element_at<Element>(bytes + offset));
    };
    if (overwrites && from.each == nullptr && from.step == 0) {
        output.set_stepped(word(from.start));
    } else if (lanes != LaneMask::all()) {
        PerLane<Word>& values = output.modify<Word>();
        for (const unsigned lane : lanes) values[lane] = word(from[lane]);
    } else if (from.each == nullptr && from.step == sizeof(Element)) {
        PerLane<Word> values;
        for (unsigned lane = 0; lane < warp_size; ++lane)
            values[lane] = word(from.start + lane * sizeof(Element));
        output.overwrite<Word>() = values;
    } else {
        PerLane<Word>& values = output.overwrite<Word>();
        for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = word(from[lane]);
    }
}

template <class Element, class Word>
void store_words(Register& input, Places<std::byte> to, std::size_t offset, LaneMask lanes) {
    const PerLane<Word>& values = input.lanes<Word>();
    if (lanes == LaneMask::all() && to.each == nullptr && to.step == sizeof(Element)) {
        PerLane<Element> elements;
        for (unsigned lane = 0; lane < warp_size; ++lane)
            elements[lane] = static_cast<Element>(values[lane]);
        std::memcpy(to.start + offset, elements.data(), sizeof elements);
        return;
    }
    for (const unsigned lane : lanes) {
        const auto element = static_cast<Element>(values[lane]);
        std::memcpy(to[lane] + offset, &element, sizeof element);
    }
}

/// Calls `use` with zeros of the element's type and of the register's word.
template <class Use>
void with_types(const MemoryOperand& memory, Operand data, Use use) {
    const auto with_word = [&](auto element) {
        if (data.kind == RegisterClass::wide) return use(element, std::uint64_t{});
        return use(element, std::uint32_t{});
    };
    switch (memory.element_bytes) {
        case 1: return memory.sign_extends ? with_word(std::int8_t{}) : with_word(std::uint8_t{});
        case 2: return memory.sign_extends ? with_word(std::int16_t{}) : with_word(std::uint16_t{});
        case 4: return memory.sign_extends ? with_word(std::int32_t{}) : with_word(std::uint32_t{});
        default: return with_word(std::uint64_t{});
    }
}

void load_elements(Warp& warp, const Step& step, Places<const std::byte> from, LaneMask lanes,
                   bool overwrites) {
    for (std::size_t k = 0; k < step.outputs.size(); ++k) {
        with_types(step.memory, step.outputs[k], [&](auto element, auto word) {
            load_words<decltype(element), decltype(word)>(warp[step.outputs[k]], from,
                                                          k * sizeof element, lanes, overwrites);
        });
    }
}

void store_elements(Warp& warp, const Step& step, Places<std::byte> to, LaneMask lanes) {
    for (std::size_t k = 1; k < step.inputs.size(); ++k) {
        with_types(step.memory, step.inputs[k], [&](auto element, auto word) {
            store_words<decltype(element), decltype(word)>(warp[step.inputs[k]], to,
                                                           (k - 1) * sizeof element, lanes);
        });
    }
}

/// For memory in one piece, in which `first` is what the request's first lane addresses.
template <class Byte>
Places<Byte> places_around(Byte* first, const Request& request, std::int64_t lane_pitch,
                           PerLane<Byte*>& each) {
    const unsigned lead = request.lanes.first();
    if (request.is_stepped && lead == 0)
        return {first, static_cast<std::int64_t>(request.step) + lane_pitch};
    const std::uint64_t origin = request.address(lead);
    if (request.lanes == LaneMask::all() && lane_pitch == 0) {
        for (unsigned lane = 0; lane < warp_size; ++lane)
            each[lane] = first + static_cast<std::int64_t>(request.addresses[lane] - origin);
    } else {
        for (const unsigned lane : request.lanes)
            each[lane] = first + static_cast<std::int64_t>(request.address(lane) - origin) +
                         (lane - lead) * lane_pitch;
    }
    return {.each = &each};
}

std::uint64_t lane_value(Register& source, Operand operand, unsigned lane) {
    return operand.kind == RegisterClass::wide ? source.lanes<std::uint64_t>()[lane]
                                               : source.lanes<std::uint32_t>()[lane];
}

void update_atomically(Warp& warp, const Step& step, Places<std::byte> at, LaneMask lanes) {
    const unsigned bytes = step.memory.element_bytes;
    const auto operand = [&](std::size_t k, unsigned lane) {
        return k < step.inputs.size() ? lane_value(warp[step.inputs[k]], step.inputs[k], lane) : 0;
    };
    for (const unsigned lane : lanes) {
        std::uint64_t old = 0;
        std::memcpy(&old, at[lane], bytes);
        const std::uint64_t updated = step.memory.update(old, operand(1, lane), operand(2, lane));
        std::memcpy(at[lane], &updated, bytes);
        if (step.outputs.empty()) continue;
        if (step.outputs[0].kind == RegisterClass::wide) {
            warp[step.outputs[0]].modify<std::uint64_t>()[lane] = old;
        } else {
            warp[step.outputs[0]].modify<std::uint32_t>()[lane] = static_cast<std::uint32_t>(old);
        }
    }
}

}  // namespace

std::uint32_t RunningWarp::buffer_of(const Request& request, unsigned lane) const {
    return request.spans_buffers
               ? grid_->memory.find(request.address(lane), 1).value_or(request.target)
               : request.target;
}

void RunningWarp::transfer(const Step& step, const Request& request, bool overwrites) {
    if (step.kind == Kind::load) {
        load(step, request, overwrites);
    } else {
        store(step, request);
    }
}

void RunningWarp::load(const Step& step, const Request& request, bool overwrites) {
    static const auto move = vectorised<load_elements>();
    const unsigned lead = request.lanes.first();
    const std::uint64_t first = request.address(lead);
    PerLane<const std::byte*> each;
    const auto move_around = [&](const std::byte* bytes, std::int64_t pitch) {
        move(*this, step, places_around(bytes, request, pitch, each), request.lanes, overwrites);
    };
    if (!is_in_buffers(request.space))
        return move_around(private_bytes(request.space, lead, first), lane_pitch(request.space));

    Memory& memory = grid_->memory;
    const unsigned width = step.memory.width();
    if (!request.spans_buffers) {
        memory.note(request.target, Memory::was_read);
        if (const std::byte* bytes = memory.readable(request.target))
            return move_around(bytes + (first - memory.region(request.target).begin), 0);
        std::array<std::byte, warp_size * Memory::largest_read> run;
        if (request.is_stepped && (request.step == width || request.step == 0) &&
            memory.read_run(
                request.target, first,
                std::span(run).first(request.address(request.lanes.last()) - first + width))) {
            return move_around(run.data(), 0);
        }
    }
    PerLane<Memory::Scratch> scratch;
    for (const unsigned lane : request.lanes) {
        const std::uint32_t buffer = buffer_of(request, lane);
        memory.note(buffer, Memory::was_read);
        each[lane] = memory.read(buffer, request.address(lane), width, scratch[lane]);
    }
    move(*this, step, {.each = &each}, request.lanes, overwrites);
}

void RunningWarp::store(const Step& step, const Request& request) {
    static const auto move = vectorised<store_elements>();
    const unsigned lead = request.lanes.first();
    const std::uint64_t first = request.address(lead);
    Memory& memory = grid_->memory;
    const bool is_atomic = step.kind == Kind::atomic;
    PerLane<std::byte*> each;
    Places<std::byte> to{.each = &each};
    if (!is_in_buffers(request.space)) {
        to = places_around(private_bytes(request.space, lead, first), request,
                           lane_pitch(request.space), each);
    } else if (!request.spans_buffers && !is_atomic && memory.writable(request.target) != nullptr) {
        to = places_around(buffer_bytes_to_write(step, lead, request.target, first), request, 0,
                           each);
    } else {
        for (const unsigned lane : request.lanes) {
            const std::uint32_t buffer = buffer_of(request, lane);
            if (is_atomic) memory.note(buffer, Memory::was_read);
            if (is_atomic) memory.note(buffer, Memory::was_read_unwritten);
            each[lane] = buffer_bytes_to_write(step, lane, buffer, request.address(lane));
        }
    }
    (is_atomic ? update_atomically : move)(*this, step, to, request.lanes);
}

}  // namespace warpcost
