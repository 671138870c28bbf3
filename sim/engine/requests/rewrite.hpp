#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "base/address.hpp"

namespace warpcost::sim {

/// Changes the addresses of a request. It is called from several threads, with TracedAccess's block
/// and warp. It must leave the width alone, and treat shared memory alike in all blocks.
using RequestMove = std::function<void(Count block, unsigned warp, WarpAccess&)>;

/// Moves the requests of some instructions before they are costed; values are not affected.
class AccessRewrite {
public:
    void add(std::uint32_t instruction, RequestMove move) {
        moves_.resize(std::max<std::size_t>(moves_.size(), instruction + 1));
        moves_[instruction] = std::move(move);
    }

    explicit operator bool() const { return !moves_.empty(); }

    bool moves(std::uint32_t instruction) const {
        return instruction < moves_.size() && moves_[instruction];
    }

    void operator()(std::uint32_t instruction, Count block, unsigned warp,
                    WarpAccess& access) const {
        if (moves(instruction)) moves_[instruction](block, warp, access);
    }

private:
    std::vector<RequestMove> moves_;  ///< By instruction; empty for one that stays.
};

}  // namespace warpcost::sim
