#pragma once

#include <vector>

#include "sim/coalescing/explanation.hpp"
#include "sim/exec/execute.hpp"

namespace warpcost {

/// One request of one warp, worked through by a card's rule.
struct ExplainedWarp {
    Count block = 0;  ///< x fastest.
    unsigned warp = 0;
    WarpAccess access;
    RuleExplanation rule;
    std::string instruction;  ///< The SASS or PTX that makes the request; empty for a formula.

    /// Bytes that one lane asks of a transaction.
    struct Piece {
        unsigned lane = 0;
        ByteAddress address;  ///< In the same terms as the transaction's.
        Bytes size;
    };
    std::vector<Piece> pieces_of(const Transaction& transaction) const;

    /// The byte's number in its buffer.
    std::int64_t offset_of(ByteAddress address) const;
};

/// 32 floats in a row, from address 0: what shows a rule at its plainest.
WarpAccess dense_access(Space space, Operation operation);

ExplainedWarp explain_warp(const TracedAccess& traced, const Card& card, std::optional<bool> l1);

/// The same with the instruction.
ExplainedWarp explain_warp(const TracedAccess& traced, const Card& card, const Launch& launch);

}  // namespace warpcost
