// Copies that one lane asks the SM's copy engine to make.

#include <cstring>
#include <vector>

#include "sim/exec/block.hpp"

namespace warpcost {

RunningWarp::BulkSpan RunningWarp::bulk_span(const Op& step, unsigned lane) {
    const std::uint64_t first = values_of(step.inputs[0])[lane] + step.immediate;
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
    return {first, bytes, check_bounds(step, lane, step.memory().space, first, bytes)};
}

void RunningWarp::write_in_bulk(const Op& step, unsigned lane, const BulkSpan& span) {
    const ByteAddress to{span.first + window_start(step.memory().space)};
    std::vector<std::byte> data(span.bytes);
    read(step, lane, {values_of(step.inputs[2])[lane]}, data);
    if (step.kind == Kind::atomic) {
        std::vector<std::byte> stored(span.bytes);
        read(step, lane, to, stored);
        const unsigned size = step.memory().element_bytes;
        for (std::size_t at = 0; at < data.size(); at += size) {
            std::uint64_t old = 0;
            std::uint64_t operand = 0;
            std::memcpy(&old, &stored[at], size);
            std::memcpy(&operand, &data[at], size);
            const std::uint64_t updated = step.memory().update(old, operand, 0);
            std::memcpy(&data[at], &updated, size);
        }
    }
    write(step, lane, to, data);
}

}  // namespace warpcost
