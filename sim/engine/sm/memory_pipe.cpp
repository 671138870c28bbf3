#include "sim/engine/sm/memory_pipe.hpp"

namespace warpcost {

MemoryPipe::MemoryPipe(const Card& card, Bytes carve_out)
    : l1_(card.l1.size - std::min(card.l1.size, carve_out)),
      allocates_on_store_(card.l1.allocates_on_store),
      merges_(card.l1.allocates_on_store) {
    if (card.l1.read_only_size > Bytes{}) read_only_.emplace(card.l1.read_only_size);
}

void MemoryPipe::add_passes(const Request& atomic, std::span<LineRequest> lines) {
    struct Repeat {
        std::uint64_t sector;
        unsigned pass;

        bool operator==(const Repeat&) const = default;
    };
    PerLane<std::uint64_t> seen;
    PerLane<Repeat> repeats;
    std::size_t seen_count = 0;
    std::size_t repeat_count = 0;
    for (const unsigned lane : atomic.lanes) {
        const std::uint64_t address = atomic.address(lane);
        const Repeat repeat{
            address / sector_bytes,
            static_cast<unsigned>(std::count(seen.begin(), seen.begin() + seen_count, address))};
        seen[seen_count++] = address;
        if (repeat.pass == 0 ||
            std::count(repeats.begin(), repeats.begin() + repeat_count, repeat) > 0)
            continue;
        repeats[repeat_count++] = repeat;
        const auto line = std::ranges::find(lines, line_of({address}), &LineRequest::line);
        if (line == lines.end()) continue;  // Its address has been rewritten.
        line->passes = std::max<unsigned>(line->passes, repeat.pass + 1);
        ++line->repeated_sectors;
    }
}

}  // namespace warpcost
