// The careful way from an address to its bytes, and what is said when there are none.

#include <algorithm>

#include "sim/exec/block.hpp"

namespace warpcost::sim {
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

/// ptxas widens loads from shared memory, also over its end, and ignores what lies there.
unsigned width_in_bounds(const Program& program, const Op& op, Space space) {
    const unsigned width = op.memory().width();
    const bool may_be_widened =
        program.is_sass() && space == Space::shared && op.kind == Kind::load;
    return may_be_widened ? std::min(width, 4U) : width;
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
        if (region.holds(address, bytes)) return no_index;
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

Block& Warp::take_holder(const Op& by, unsigned lane, std::uint64_t& address) const {
    const Grid& grid = block_->grid();
    if (grid.cluster_size == 1 || address >= window_size) return *block_;
    // LDS, STS and ATOMS never leave their block.
    const MemoryOperand& memory = by.memory();
    const bool stays = grid.program.is_sass() && memory.space == Space::shared &&
                       memory.content == Content::data && !memory.is_bulk() &&
                       !memory.is_asynchronous;
    const unsigned rank =
        stays || memory.is_sized ? block_->rank() : rank_of(static_cast<std::uint32_t>(address));
    if (rank >= grid.cluster_size) {
        fault(by, lane, FaultKind::out_of_bounds,
              fmt::format("out-of-bounds {} in the shared memory of block {} of a cluster of {}",
                          verb_for(by), rank, grid.cluster_size));
    }
    address %= std::uint64_t{1} << cluster_rank_shift;
    return block_->peer(rank);
}

/// Takes the first lane's block out of all addresses. Lanes in other blocks are left out of a
/// generic request, and otherwise out of bounds.
void RunningWarp::resolve_in_cluster(const Op& op, std::uint64_t& first, Request& request) {
    const std::uint64_t whole = first;
    Block& holder = take_holder(op, request.lanes.first(), first);
    if (&holder != block_) request.peer = &holder;
    request.base -= whole - first;
    if (request.is_affine) return;
    std::uint32_t in_block = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        request.addresses[lane] -= whole - first;
        in_block |= std::uint32_t{request.addresses[lane] >> cluster_rank_shift == 0} << lane;
    }
    if (op.memory().space == Space::generic && first >> cluster_rank_shift == 0)
        request.lanes &= LaneMask{in_block};
}

std::byte* RunningWarp::private_bytes_of(const Request& request, unsigned lane) const {
    return request.peer != nullptr ? request.peer->shared() + request.address(lane)
                                   : private_bytes(request.space, lane, request.address(lane));
}

std::byte* Warp::private_bytes(Space space, unsigned lane, std::uint64_t address) const {
    if (space == Space::shared) return block_->shared() + address;
    if (space == Space::local) return block_->local(index_, lane) + address;
    return block_->grid().parameters.data() + address;
}

std::byte* Warp::buffer_bytes_to_write(const Op& by, unsigned lane, std::uint32_t buffer,
                                       std::uint64_t address) const {
    Grid& grid = block_->grid();
    if (by.memory().builds_map) {
        const std::uint64_t offset = address % tensor_map_size.value;
        const auto [map, is_new] = block_->built_maps.try_emplace(address - offset);
        Memory::Scratch scratch;
        for (std::uint64_t k = 0; is_new && k < tensor_map_size.value; ++k) {
            if (grid.memory.region(buffer).holds(map->first + k, 1))
                map->second[k] = *grid.memory.peek(buffer, map->first + k, 1, scratch);
        }
        return &map->second[offset];
    }
    grid.memory.note(buffer, Memory::was_written);
    if (std::byte* bytes = grid.memory.write(buffer, address)) return bytes;
    fault(by, lane, FaultKind::limit,
          fmt::format("the kernel has stored more than the limit of {} MiB; raise it with "
                      "warpcost::Options::max_memory",
                      grid.options.limits.memory.value >> 20));
}

void Warp::read(const Op& by, unsigned lane, ByteAddress address, std::span<std::byte> out) {
    const auto [space, start] = window_of(address.value);
    std::uint64_t offset = address.value - start;
    Block& holder = space == Space::shared ? take_holder(by, lane, offset) : *block_;
    const std::uint32_t buffer = check_bounds(by, lane, space, offset, out.size());
    if (buffer == no_index) {
        std::copy_n(
            &holder == block_ ? private_bytes(space, lane, offset) : holder.shared() + offset,
            out.size(), out.begin());
        return;
    }
    Memory& memory = block_->grid().memory;
    memory.note(buffer, Memory::was_read);
    if (const std::byte* bytes = memory.readable(buffer)) {
        std::copy_n(bytes + (offset - memory.region(buffer).begin), out.size(), out.begin());
        return;
    }
    Memory::Scratch scratch;
    for (std::size_t k = 0; k < out.size(); ++k)
        out[k] = *memory.read(buffer, address.value + k, 1, scratch);
}

void Warp::write(const Op& by, unsigned lane, ByteAddress address, std::span<const std::byte> in) {
    const auto [space, start] = window_of(address.value);
    std::uint64_t offset = address.value - start;
    Block& holder = space == Space::shared ? take_holder(by, lane, offset) : *block_;
    const std::uint32_t buffer = check_bounds(by, lane, space, offset, in.size());
    const Grid& grid = block_->grid();
    if (buffer == no_index) {
        std::ranges::copy(
            in, &holder == block_ ? private_bytes(space, lane, offset) : holder.shared() + offset);
    } else if (grid.program.computes_everything && grid.memory.writable(buffer) != nullptr) {
        std::ranges::copy(in, buffer_bytes_to_write(by, lane, buffer, offset));
    } else if (grid.program.computes_everything || grid.program.blocks_interact) {
        // In any other case, threads share it.
        for (std::size_t k = 0; k < in.size(); ++k)
            *buffer_bytes_to_write(by, lane, buffer, address.value + k) = in[k];
    }
}

void RunningWarp::fault_misaligned(const Op& op, unsigned lane, std::uint64_t address,
                                   std::uint32_t target) {
    const std::uint64_t start =
        target < launch_->buffers.size() ? launch_->buffers[target].address.value : 0;
    fault(op, lane, FaultKind::misaligned,
          fmt::format("misaligned {0} of {1} B at byte {2} of `{3}`: the address must be a "
                      "multiple of {1}",
                      verb_for(op), op.memory().width(), static_cast<std::int64_t>(address - start),
                      grid_->name_of_target(target)));
}

void RunningWarp::resolve_lane_by_lane(const Op& op, LaneMask lanes, Request& request) {
    Register& source = (*this)[op.inputs[0]];
    const auto address_in = [&](unsigned lane) -> std::uint64_t {
        if (op.inputs[0].kind == RegisterClass::wide)
            return source.lanes<std::uint64_t>()[lane] + op.immediate;
        return static_cast<std::uint32_t>(source.lanes<std::uint32_t>()[lane] + op.immediate);
    };
    const auto window_in = [&](unsigned lane) {
        return op.memory().space == Space::generic ? window_of(address_in(lane))
                                                   : Window{op.memory().space};
    };
    const Window window = window_in(lanes.first());
    request = {.space = window.space};
    const unsigned width = op.memory().width();
    const unsigned checked_width = width_in_bounds(grid_->program, op, window.space);
    for (const unsigned lane : lanes) {
        if (window_in(lane).space != window.space) continue;
        std::uint64_t address = address_in(lane) - window.start;
        if (window.space == Space::shared) {
            Block& holder = take_holder(op, lane, address);
            Block* const peer = &holder == block_ ? nullptr : &holder;
            if (request.lanes.any() && peer != request.peer) continue;
            request.peer = peer;
        }
        request.addresses[lane] = address;
        std::uint32_t target = check_bounds(op, lane, window.space, address, checked_width);
        if (target == no_index)
            target = grid_->variable_at(window.space, address, op.memory().likely_target);
        if (address % width != 0) fault_misaligned(op, lane, address, target);
        if (request.lanes.none()) request.target = target;
        request.spans_buffers |= target != request.target && is_in_buffers(window.space);
        request.lanes |= LaneMask::only(lane);
    }
    if (window.space == Space::parameter && op.kind != Kind::load)
        fault(op, lanes.first(), FaultKind::out_of_bounds,
              "a kernel cannot write to its parameters");
}

}  // namespace warpcost::sim
