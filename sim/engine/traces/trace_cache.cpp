#include "sim/engine/traces/trace_cache.hpp"

namespace warpcost::sim {
namespace {

/// A recording costs about as much as interpreting this many blocks.
constexpr Count blocks_per_recording = 16;

/// Enough for the corners and edges that come first.
constexpr Count recordings_on_credit = 12;

constexpr std::size_t most_traces = 96;

}  // namespace

TraceCache::TraceCache(const SmSetup& setup, SiteIndex& sites)
    : setup_(setup), sites_(sites), is_open_(serves(setup)) {}

bool TraceCache::serves(const SmSetup& setup) {
    return setup.grid.launch.grid.volume() >= 2 * blocks_per_recording &&
           setup.grid.cluster_size == 1 && setup.uses_fast_paths && !setup.rewrite &&
           setup.steady_state == nullptr && can_be_recorded(setup.grid.program);
}

bool TraceCache::should_record() const {
    return is_open_ && shelf_.size() < most_traces &&
           recordings_ < recordings_on_credit + played_ / blocks_per_recording;
}

Replay TraceCache::find_or_record(Count block, Count weight) {
    if (shelf_.empty() && !should_record()) return {};
    const Dim3 position = setup_.grid.launch.grid.position(block);
    const auto use = [&](Shelved& shelved, PerAxis offset) {
        ++shelved.blocks;
        ++played_;
        shelved.weight += weight;
        return Replay{&shelved.recording->trace, offset};
    };
    for (std::size_t age = 0; age < shelf_.size(); ++age) {
        Shelved& shelved = shelf_[shelf_.size() - 1 - age];
        if (const auto offset = shelved.recording->range.offset_of(position))
            return use(shelved, *offset);
    }
    if (!should_record()) return {};
    ++recordings_;
    std::unique_ptr<Recording> recording = record_block(setup_, sites_, block);
    is_open_ = recording != nullptr;
    if (!recording || recording->range.size() == 1) return {};
    return use(shelf_.emplace_back(Shelved{std::move(recording)}), {});
}

void TraceCache::enter_all(Stats& stats) {
    for (const Shelved& shelved : shelf_) {
        shelved.recording->stats.multiply(shelved.blocks, shelved.weight);
        stats.absorb(shelved.recording->stats);
    }
    shelf_.clear();
}

}  // namespace warpcost::sim
