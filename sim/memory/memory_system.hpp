#pragma once

#include <deque>
#include <memory>
#include <span>

#include "base/threads/parallel.hpp"
#include "sim/memory/slice.hpp"
#include "sim/memory/tlb.hpp"

namespace warpcost::sim {

/// A stretch of time that is shorter than a round trip to L2, so that nothing which an SM sends in
/// it can matter to any SM before its end.
struct Epoch {
    /// What happens within one of these parts is not put in order.
    static constexpr unsigned parts = 16;

    Cycles start;
    Cycles length;

    Cycles end() const { return start + length; }

    /// Times before the start are in the first part.
    unsigned part_of(Cycles time) const {
        const auto part = static_cast<int>(std::max(0.0, (time - start) / length * parts));
        return std::min<unsigned>(part, parts - 1);
    }
};

/// The packets that one SM has sent in an epoch.
struct Dispatch {
    std::span<Packet> packets;
    std::uint16_t sm = 0;
    std::uint16_t group = 0;
};

/// The cycles for which each kind of unit has been busy, weighted.
struct MemoryLoad {
    Cycles dram;  ///< The mean of the channels, unless addresses are dealt to them in turn.
    // The busiest of each.
    Cycles tags;
    Cycles data;
    Cycles link;
    Cycles atomics;
    /// The mean of the slices, for the busiest kind of unit in them.
    Cycles l2;
    Cycles translation;
};

/// Everything beyond the crossbar.
class MemorySystem {
public:
    /// `l2` is null on a card that has none. A scale model is one of `parts` of the real card.
    MemorySystem(const Card& card, std::shared_ptr<L2> l2, double parts = 1);

    const SliceMap& map() const { return map_; }

    /// Writes its answer into each packet.
    void serve(std::span<const Dispatch> dispatches, const Epoch& epoch, std::size_t site_count,
               ThreadPool& pool);

    const Slice& slice(unsigned number) const { return slices_[number]; }
    Count simulated_new_lines() const;

    /// Ends the launch, and balances its log. `order` and `repeats` are for settle_write_backs.
    void settle(std::span<const SiteId> order, bool repeats, Cycles end);

    // After `settle`.
    const TrafficLog& log() const { return log_; }
    MemoryLoad load() const;

private:
    void sort(std::span<const Dispatch> dispatches, const Epoch& epoch);
    void translate(std::span<const Dispatch> dispatches);

    const Card& card_;
    std::shared_ptr<L2> l2_;
    SliceMap map_;
    std::deque<Slice> slices_;
    Tlb tlb_;
    std::vector<Delivery> deliveries_;  ///< By slice, and then by part of the epoch.
    std::vector<std::uint32_t> ends_;   ///< Of each of those parts.
    std::vector<std::uint16_t> keys_;
    TrafficLog log_;
    double share_written_back_ = 1;
};

}  // namespace warpcost::sim
