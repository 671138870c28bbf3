// Copies that one lane asks the SM's copy engine to make.

#include <cstring>
#include <vector>

#include "sim/exec/block.hpp"
#include "sim/exec/bulk_copy.hpp"

namespace warpcost {

RunningWarp::BulkSpan RunningWarp::bulk_span(const Op& step, unsigned lane) {
    std::uint64_t first = values_of(step.inputs[0])[lane] + step.immediate;
    const std::uint64_t bytes = values_of(step.inputs[1])[lane];
    const std::uint64_t width = step.memory().width();
    if ((first | bytes) % width != 0) {
        fault(step, lane, FaultKind::misaligned,
              fmt::format("a bulk copy's addresses and size must be multiples of {} B; this one "
                          "has {} B at {:#x}",
                          width, bytes, first));
    }
    if (bytes == 0) return {};
    // A prefetch is dropped where there is no memory.
    if (step.memory().is_volatile) {
        const auto buffer = grid_->memory.find(first, bytes);
        return buffer ? BulkSpan{first, bytes, static_cast<std::uint32_t>(*buffer)} : BulkSpan{};
    }
    if (step.memory().space != Space::shared)
        return {first, bytes, check_bounds(step, lane, step.memory().space, first, bytes)};
    Block& holder = take_holder(step, lane, first);
    check_bounds(step, lane, Space::shared, first, bytes);
    return {first, bytes, grid_->variable_at(Space::shared, first, no_index),
            &holder == block_ ? nullptr : &holder};
}

std::span<const RunningWarp::BulkSpan> RunningWarp::bulk_spans(const Op& step, unsigned lane) {
    bulk_spans_.clear();
    if (step.memory().tensor_rank == 0) {
        const BulkSpan span = bulk_span(step, lane);
        if (!step.memory().is_hidden) bulk_spans_.push_back(span);
    } else if (!step.memory().is_hidden) {
        add_box_rows(step, lane);
    }
    return bulk_spans_;
}

void reduce_into(std::span<std::byte> data, std::span<const std::byte> stored, Bytes element,
                 AtomicUpdate update) {
    for (std::size_t at = 0; at < data.size(); at += element.value) {
        std::uint64_t old = 0;
        std::uint64_t operand = 0;
        std::memcpy(&old, &stored[at], element.value);
        std::memcpy(&operand, &data[at], element.value);
        const std::uint64_t updated = update(old, operand, 0);
        std::memcpy(&data[at], &updated, element.value);
    }
}

void RunningWarp::write_in_bulk(const Op& step, unsigned lane) {
    if (step.memory().tensor_rank != 0) return write_box(step, lane);
    const ByteAddress to{values_of(step.inputs[0])[lane] + step.immediate +
                         window_start(step.memory().space)};
    std::vector<std::byte> data(values_of(step.inputs[1])[lane]);
    if (data.empty()) return;
    read(step, lane, {values_of(step.inputs[2])[lane]}, data);
    if (step.kind == Kind::atomic) {
        std::vector<std::byte> stored(data.size());
        read(step, lane, to, stored);
        reduce_into(data, stored, Bytes(step.memory().element_bytes), step.memory().update);
    }
    write(step, lane, to, data);
}

}  // namespace warpcost
