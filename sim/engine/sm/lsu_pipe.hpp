#pragma once

#include <algorithm>
#include <array>

#include "sim/memory/server.hpp"

namespace warpcost::sim {

/// The way from the sub-cores' queues to L1. It holds some accesses, and keeps them in order.
class LsuPipe {
public:
    explicit LsuPipe(unsigned entries) : entries_(entries) {}

    void add_global(Cycles start) {
        global_starts_[end_++ % global_starts_.size()] = start;
        if (end_ - first_ > global_starts_.size()) ++first_;
    }

    /// When an access to shared memory gets through. It passes the global ones that are still in
    /// the queues, but not those that are in the pipe.
    Cycles behind_global(Cycles now) {
        while (first_ != end_ && start_of(first_) <= now) ++first_;
        const unsigned ahead = std::min(end_ - first_, entries_);
        return ahead == 0 ? now : start_of(first_ + ahead - 1);
    }

private:
    Cycles start_of(unsigned number) const {
        return global_starts_[number % global_starts_.size()];
    }

    unsigned entries_;
    unsigned first_ = 0;  ///< The number of the first global access that may not have started.
    unsigned end_ = 0;
    std::array<Cycles, 128> global_starts_;
};

}  // namespace warpcost::sim
