#include "analysis/advice/rewrites.hpp"

#include <algorithm>
#include <bit>

#include "sim/coalescing/rule.hpp"

namespace warpcost::analysis {
namespace {

/// Finds the row that an offset lies in. Lanes are mostly in the same row as the last or in the
/// next, and this runs for every lane of a simulation, so it divides only when they are not.
class RowFinder {
public:
    explicit RowFinder(Stride length) : length_(length) {}

    /// The row's number, and the offset within it.
    std::pair<Stride, Stride> locate(Stride offset) {
        Stride rest = offset - row_ * length_;
        if (rest >= length_ && rest < 2 * length_) {
            rest -= length_;
            ++row_;
        } else if (rest < 0 || rest >= length_) {
            row_ = offset / length_ - (offset % length_ < 0 ? 1 : 0);
            rest = offset - row_ * length_;
        }
        return {row_, rest};
    }

private:
    Stride length_;
    Stride row_ = 0;
};

/// Room for the records in an odd number of lines, so that the new arrays spread over a cache.
Stride spread_count(Stride records) { return ((records / line_bytes + 1) | 1) * line_bytes; }

ByteAddress aligned_down(ByteAddress address, Count boundary) {
    return {address.value / boundary * boundary};
}

Dim3 regrouped_grid(const sim::Launch& launch, const Regrouping& regrouping) {
    if (regrouping.within_blocks) return launch.grid;
    const auto blocks_on = [&](std::size_t axis) {
        const std::size_t old = regrouping.old_axis[axis];
        const Count threads = coordinates_of(launch.grid)[old] * coordinates_of(launch.block)[old];
        return static_cast<std::uint32_t>(
            sim::units_to_hold(threads, coordinates_of(regrouping.block)[axis]));
    };
    return {blocks_on(0), blocks_on(1), blocks_on(2)};
}

}  // namespace

RequestMove regroup_threads(const sim::Launch& launch, const Regrouping& regrouping,
                            const InstructionShape& shape) {
    // A thread's move is its block's plus its own, if one block's size divides the other's.
    const auto offset_of = [thread_step = shape.thread_step, block_step = shape.block_step,
                            size = coordinates_of(launch.block)](std::size_t axis,
                                                                 std::int64_t thread) {
        return thread % size[axis] * thread_step[axis] + thread / size[axis] * block_step[axis];
    };
    std::vector<Stride> thread_moves(launch.block.volume());
    for (Count thread = 0; thread < thread_moves.size(); ++thread) {
        const Coordinates before = coordinates_of(launch.block.position(thread));
        const Coordinates after = coordinates_of(regrouping.block.position(thread));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            thread_moves[thread] +=
                offset_of(regrouping.old_axis[axis], after[axis]) - offset_of(axis, before[axis]);
        }
    }
    return [=, old_grid = launch.grid, old_size = coordinates_of(launch.block),
            new_grid = regrouped_grid(launch, regrouping)](Count block, unsigned warp,
                                                           WarpAccess& access) {
        const Coordinates before = coordinates_of(old_grid.position(block));
        const Coordinates after = coordinates_of(new_grid.position(block));
        Stride block_move = 0;
        for (std::size_t axis = 0; axis < 3 && !regrouping.within_blocks; ++axis) {
            block_move += offset_of(regrouping.old_axis[axis],
                                    after[axis] * coordinates_of(regrouping.block)[axis]) -
                          offset_of(axis, before[axis] * old_size[axis]);
        }
        for (const unsigned lane : access.lanes) {
            access.addresses[lane] = moved_by(access.addresses[lane],
                                              block_move + thread_moves[warp * warp_size + lane]);
        }
    };
}

RequestMove split_records(const RecordArray& array) {
    return [array, count = spread_count(array.records)](Count, unsigned, WarpAccess& access) {
        RowFinder records(array.size);
        for (const unsigned lane : access.lanes) {
            const auto [record, field] =
                records.locate(stride_between(array.start, access.addresses[lane]));
            access.addresses[lane] = moved_by(array.start, field * count + record * access.width);
        }
    };
}

RequestMove interleave_runs(const RecordArray& array) {
    return [split = split_records(array), pack = pack_lanes()](Count block, unsigned warp,
                                                               WarpAccess& access) {
        split(block, warp, access);
        pack(block, warp, access);
    };
}

RequestMove pad_rows(ByteAddress start, Stride row, Stride padding) {
    return [=](Count, unsigned, WarpAccess& access) {
        RowFinder finder(row);
        for (const unsigned lane : access.lanes) {
            const Stride rows = finder.locate(stride_between(start, access.addresses[lane])).first;
            access.addresses[lane] = moved_by(access.addresses[lane], rows * padding);
        }
    };
}

RequestMove swizzle_words(ByteAddress start, const Swizzle& swizzle) {
    return [=](Count, unsigned, WarpAccess& access) {
        for (const unsigned lane : access.lanes) {
            const Stride offset = stride_between(start, access.addresses[lane]);
            access.addresses[lane] =
                moved_by(start, offset ^ (offset / swizzle.period % swizzle.groups * swizzle.word));
        }
    };
}

RequestMove align_runs() {
    return [](Count, unsigned, WarpAccess& access) {
        for (LaneMask rest = access.lanes; rest.any();) {
            const unsigned first = rest.first();
            const ByteAddress start = access.addresses[first];
            LaneMask run;
            for (const unsigned lane : rest) {
                if (access.addresses[lane] != start + Bytes(Count{lane - first} * access.width))
                    break;
                run |= LaneMask::only(lane);
            }
            // A run keeps its lanes' places within the aligned group of lanes that holds it.
            const unsigned group = std::bit_ceil(run.last() - first + 1);
            const Count lead =
                Count{first / group == run.last() / group ? first % group : 0} * access.width;
            const Count boundary = std::min<Count>(Count{group} * access.width, line_bytes);
            const auto shift = static_cast<Stride>((start.value - lead) % boundary);
            for (const unsigned lane : run)
                access.addresses[lane] = moved_by(access.addresses[lane], -shift);
            rest &= ~run;
        }
    };
}

RequestMove pack_lanes() {
    return [](Count, unsigned, WarpAccess& access) {
        const ByteAddress start =
            aligned_down(access.addresses[access.lanes.first()], Count{warp_size} * access.width);
        access.lanes = LaneMask::lowest(access.lanes.count());
        for (const unsigned lane : access.lanes)
            access.addresses[lane] = start + Bytes(Count{lane} * access.width);
    };
}

RequestMove drop_repeats() {
    return [](Count, unsigned, WarpAccess& access) {
        LaneMask kept;
        sim::for_each_block(access, access.lanes, access.width, [&](ByteAddress, LaneMask sharing) {
            kept |= LaneMask::only(sharing.first());
        });
        access.lanes = kept;
    };
}

RequestMove move_to_shared() {
    return [](Count, unsigned, WarpAccess& access) { access.space = Space::shared; };
}

RequestMove move_to_own_bank() {
    return [](Count, unsigned, WarpAccess& access) {
        access.space = Space::shared;
        for (const unsigned lane : access.lanes)
            access.addresses[lane] = {Count{lane} * access.width};
    };
}

}  // namespace warpcost::analysis
