#include "sim/engine/steering.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpcost::sim {

void refuse_unseen_steering(const Grid& grid) {
    const std::vector<std::size_t> steering = grid.memory.buffers_that(Memory::was_read);
    for (const std::size_t index : grid.memory.buffers_that(Memory::was_written_unseen)) {
        if (std::ranges::count(steering, index) == 0) continue;
        throw KernelFault(
            FaultKind::unsupported,
            fmt::format("values from `{}` steer an address or a branch, and a tensor copy "
                        "writes to it; that cannot be predicted",
                        grid.launch.buffers[index].name));
    }
}

void warn_of_unfilled_steering(const Grid& grid, Totals& totals) {
    for (const std::size_t index : grid.memory.buffers_that(Memory::was_read_unwritten)) {
        const Buffer& buffer = grid.launch.buffers[index];
        const auto* fill = std::get_if<Fill>(&buffer.contents);
        if (fill == nullptr || fill->kind != Fill::Kind::unspecified) continue;
        totals.warnings.push_back(
            {"contents_assumed",
             fmt::format(
                 "`{0}` was given no contents, but its values steer an address or a branch: "
                 "the counts are for {1}; give it contents with warpcost::Input::arguments "
                 "{0}=@file.npy or a `fill`",
                 buffer.name,
                 is_floating(buffer.type) ? "random numbers from 0 to 1"
                 : fill->below == 1       ? "zeros"
                                          : fmt::format("random integers below {}", fill->below))});
    }
}

}  // namespace warpcost::sim
