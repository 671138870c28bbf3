// The careful way from an address to its bytes, and what is said when there are none.

#include <algorithm>

#include "sim/exec/block.hpp"

namespace warpcost {
namespace {

std::string_view verb_for(const Op& instruction) {
    switch (instruction.kind) {
        case Kind::load: return "load";
        case Kind::store: return "store";
        case Kind::atomic: return "atomic";
        default: return "access";
    }
}

std::string describe_stray_address(const Launch& launch, std::uint64_t address) {
    constexpr std::uint64_t near = Count{1} << 39;
    const auto distance = [&](const Buffer& buffer) {
        const std::uint64_t start = buffer.address.value;
        return address < start ? start - address
                               : (address - start) - std::min(address - start, buffer.size.value);
    };
    const auto nearest = std::ranges::min_element(launch.buffers, {}, distance);
    if (address < (Count{1} << 32))
        return fmt::format("at address {:#x}, through a null or unset pointer", address);
    if (nearest != launch.buffers.end() && nearest->open_ended)
        return fmt::format(
            "at address {:#x}, beyond the {} GiB that a buffer without a count reaches", address,
            nearest->size.value >> 30);
    if (nearest == launch.buffers.end() || distance(*nearest) > near)
        return fmt::format("at address {:#x}, which is in no buffer", address);
    return fmt::format("at byte {} of `{}`, which has {} bytes",
                       static_cast<std::int64_t>(address - nearest->address.value), nearest->name,
                       nearest->size.value);
}

}  // namespace

std::uint32_t Warp::check_bounds(const Op& by, unsigned lane, Space space, std::uint64_t address,
                                 std::uint64_t bytes) const {
    const Grid& grid = block_->grid();
    std::string place;
    if (is_in_buffers(space)) {
        if (const auto buffer = grid.memory.find(address, bytes)) return *buffer;
        place = describe_stray_address(*launch_, address);
    } else {
        const Region region = grid.private_region(space);
        if (region.holds(address, bytes)) return nowhere;
        const bool has_dynamic_shared =
            std::ranges::any_of(launch_->module->variables, [](const ptx::Variable& variable) {
                return variable.is_extern && variable.space == ptx::StateSpace::shared;
            });
        place = fmt::format("at byte {} of {} memory, which has {} bytes{}",
                            static_cast<std::int32_t>(address - region.begin), name_of(space),
                            region.size,
                            has_dynamic_shared && space == Space::shared
                                ? "; dynamic shared memory is set with warpcost::Input::shared"
                                : "");
    }
    const std::string message =
        fmt::format("out-of-bounds {} of {} B {}", verb_for(by), bytes, place);
    throw KernelFault(FaultKind::out_of_bounds, describe_fault(by, lane, message),
                      ByteAddress{address});
}

std::byte* Warp::private_bytes(Space space, unsigned lane, std::uint64_t address) const {
    if (space == Space::shared) return block_->shared() + address;
    if (space == Space::local) return block_->local(index_, lane) + address;
    return block_->grid().parameters.data() + address;
}

std::byte* Warp::buffer_bytes_to_write(const Op& by, unsigned lane, std::uint32_t buffer,
                                       std::uint64_t address) const {
    Grid& grid = block_->grid();
    grid.memory.note(buffer, Memory::was_written);
    if (std::byte* bytes = grid.memory.write(buffer, address)) return bytes;
    fault(by, lane, FaultKind::limit,
          fmt::format("the kernel has stored more than the limit of {} MiB; raise it with "
                      "warpcost::Options::max_memory",
                      grid.options.limits.memory.value >> 20));
}

void Warp::read(const Op& by, unsigned lane, ByteAddress address, std::span<std::byte> out) {
    const auto [space, start] = window_of(address.value);
    const std::uint32_t buffer = check_bounds(by, lane, space, address.value - start, out.size());
    if (buffer == nowhere) {
        std::copy_n(private_bytes(space, lane, address.value - start), out.size(), out.begin());
        return;
    }
    Memory& memory = block_->grid().memory;
    memory.note(buffer, Memory::was_read);
    Memory::Scratch scratch;
    for (std::size_t k = 0; k < out.size(); ++k)
        out[k] = *memory.read(buffer, address.value + k, 1, scratch);
}

void Warp::write(const Op& by, unsigned lane, ByteAddress address, std::span<const std::byte> in) {
    const auto [space, start] = window_of(address.value);
    const std::uint32_t buffer = check_bounds(by, lane, space, address.value - start, in.size());
    const Program& program = block_->grid().program;
    if (buffer == nowhere) {
        std::ranges::copy(in, private_bytes(space, lane, address.value - start));
    } else if (program.computes_everything || program.blocks_interact) {  // Else threads share it.
        for (std::size_t k = 0; k < in.size(); ++k)
            *buffer_bytes_to_write(by, lane, buffer, address.value + k) = in[k];
    }
}

void RunningWarp::resolve_lane_by_lane(const Op& step, LaneMask lanes, Request& request) {
    Register& source = (*this)[step.inputs[0]];
    const auto address_in = [&](unsigned lane) -> std::uint64_t {
        if (step.inputs[0].kind == RegisterClass::wide)
            return source.lanes<std::uint64_t>()[lane] + step.immediate;
        return static_cast<std::uint32_t>(source.lanes<std::uint32_t>()[lane] + step.immediate);
    };
    const auto window_in = [&](unsigned lane) {
        return step.memory().space == Space::generic ? window_of(address_in(lane))
                                                     : Window{step.memory().space};
    };
    const Window window = window_in(lanes.first());
    request = {.space = window.space};
    const unsigned width = step.memory().width();
    for (const unsigned lane : lanes) {
        if (window_in(lane).space != window.space) continue;
        const std::uint64_t address = request.addresses[lane] = address_in(lane) - window.start;
        std::uint32_t target = check_bounds(step, lane, window.space, address, width);
        if (target == nowhere)
            target = grid_->variable_at(window.space, address, step.memory().likely_target);
        if (address % width != 0) {
            const std::uint64_t start =
                target < launch_->buffers.size() ? launch_->buffers[target].address.value : 0;
            fault(step, lane, FaultKind::misaligned,
                  fmt::format("misaligned {0} of {1} B at byte {2} of `{3}`: the address must be a "
                              "multiple of {1}",
                              verb_for(step), width, static_cast<std::int64_t>(address - start),
                              grid_->name_of_target(target)));
        }
        if (request.lanes.none()) request.target = target;
        request.spans_buffers |= target != request.target && is_in_buffers(window.space);
        request.lanes |= LaneMask::only(lane);
    }
    if (window.space == Space::parameter && step.kind != Kind::load)
        fault(step, lanes.first(), FaultKind::out_of_bounds,
              "a kernel cannot write to its parameters");
}

}  // namespace warpcost
