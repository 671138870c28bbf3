// What changes to a kernel do to its addresses. A rewrite sees one request at a time, so each is a
// fixed map of addresses or of threads: data that was reused before is reused after.
#pragma once

#include <span>
#include <vector>

#include "analysis/advice/shapes.hpp"
#include "sim/engine/simulate.hpp"

namespace warpcost::analysis {

using sim::RequestMove;

/// A rewrite whose instructions are given by their shapes.
class Rewrite : public sim::AccessRewrite {
public:
    Rewrite() = default;
    Rewrite(std::span<const InstructionShape* const> shapes, const RequestMove& move) {
        add(shapes, move);
    }

    void add(const InstructionShape& shape, RequestMove move) {
        AccessRewrite::add(shape.instruction, std::move(move));
    }

    void add(std::span<const InstructionShape* const> shapes, const RequestMove& move) {
        for (const InstructionShape* shape : shapes) add(*shape, move);
    }
};

/// A new way for a launch's threads to share out the same work.
struct Regrouping {
    Dim3 block;                                    ///< Of the same volume as before.
    std::array<std::size_t, 3> old_axis{0, 1, 2};  ///< For each axis, the one whose part it takes.
    bool within_blocks = false;  ///< Only threadIdx changes; blockIdx keeps its part.
};

RequestMove regroup_threads(const sim::Launch& launch, const Regrouping& regrouping,
                            const InstructionShape& shape);

/// `records` of `size` bytes from `start`.
struct RecordArray {
    ByteAddress start;
    Stride size = 0;
    Stride records = 0;
};

/// Gives each field of the records an array of its own. For rows, this transposes the matrix.
RequestMove split_records(const RecordArray& array);

/// The same for records of uneven length: a warp's lanes follow on from its first.
RequestMove interleave_runs(const RecordArray& array);

/// Makes each row of `row` bytes from `start` longer by `padding`.
RequestMove pad_rows(ByteAddress start, Stride row, Stride padding);

/// An XOR swizzle. With each `period` bytes, words of `word` bytes trade places in another way,
/// among `groups` of them. All three are powers of two.
struct Swizzle {
    Stride period = 0;
    Stride groups = 0;
    Stride word = 0;
};

RequestMove swizzle_words(ByteAddress start, const Swizzle& swizzle);

/// Shifts each run of consecutive lanes down to a boundary of its own size.
RequestMove align_runs();

/// Puts the lanes in order on consecutive words, at the place that the first of them addresses.
RequestMove pack_lanes();

/// Keeps only the first of the lanes that share an address.
RequestMove drop_repeats();

/// Serves the same addresses from shared memory.
RequestMove move_to_shared();

/// Serves each thread's own data from shared memory, in a bank of its own.
RequestMove move_to_own_bank();

}  // namespace warpcost::analysis
