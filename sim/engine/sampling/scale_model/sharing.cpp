// The subgrid's first blocks are run until the launch would have filled L2. Then some of the other
// blocks are, to see how many of their lines the subgrid has used too: capture and recapture. The
// extent of each buffer gives a second estimate, and the two have to agree.

#include "sim/engine/sampling/scale_model/sharing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "sim/memory/sparse_array.hpp"

namespace warpcost::sim {
namespace {

struct SeenLine {
    std::uint64_t times = 0;  ///< A bit for each stretch of time in which it was used.
    float requests = 0;       ///< Those that L1 cannot answer.
    SectorMask sectors = 0;
};

struct BufferUse {
    double sectors = 0;  ///< The distinct ones of the subgrid.
    double fetched = 0;  ///< With those that DRAM brings along.
    double reread = 0;   ///< Sectors that a single wave comes back to much later.
    double lines = 0;
    bool is_stored_to = false;
    LineIndex first{~std::uint64_t{0}};
    LineIndex last;

    // The lines of the other blocks' requests.
    double probed = 0;
    double met = 0;
    double met_at_once = 0;
    double scattered = 0;

    double extent() const { return static_cast<double>(last.value - first.value + 1); }
};

class SharingMeter {
public:
    SharingMeter(Prober& prober, const Subgrid& subgrid, Count wave, const SamplePlan& plan,
                 const Card& card)
        : prober_(prober),
          subgrid_(subgrid),
          wave_(wave),
          loops_(plan.loops),
          longest_head_(plan.samples_blocks(subgrid.size) ? plan.longest_head : subgrid.size),
          blocks_(prober.grid().clusters().volume()),
          capacity_(static_cast<double>(card.l2.size.value) / line_bytes),
          longest_stretch_(subgrid.size <= wave ? requests_to_fill_l2() / 2 + 16 : ~Count{0}),
          fetch_size_(card.dram.fetch_size),
          buffers_(prober.grid().launch.buffers.size()),
          parts_(static_cast<double>(subgrid.period) / static_cast<double>(subgrid.run)),
          patterns_(prober.grid().program.accesses.size()) {}

    std::optional<Sharing> measure() {
        run_subgrid();
        run_others();
        double lines = 0;
        for (const BufferUse& use : buffers_)
            lines += use.lines == 0 ? 0 : std::min(parts_ * use.lines, use.extent());
        const bool fits_l2 = done_ == subgrid_.size && lines < capacity_ / 2;

        Sharing sharing{.hottest_line = hottest_line_ * static_cast<double>(blocks_) /
                                        static_cast<double>(done_),
                        .fills_l2_early = done_ < subgrid_.size};
        double traffic = 0;
        double doubt = 0;
        for (const BufferUse& use : buffers_) {
            if (use.lines == 0) continue;
            const Estimate estimate = estimate_for(use, fits_l2);
            traffic += use.sectors / estimate.lines.sharers;
            doubt += (use.sectors + (fits_l2 ? 0 : use.reread)) * estimate.doubt;
            sharing.lines.push_back(estimate.lines);
        }
        constexpr double most_doubt = 0.15;
        return doubt <= most_doubt * traffic ? std::optional(sharing) : std::nullopt;
    }

private:
    struct Estimate {
        SharedLines lines;
        double doubt = 0;  ///< The range of the share of the subgrid's traffic that is its own.
    };

    /// Of each warp, in a launch of one wave.
    Count requests_to_fill_l2() const {
        const Launch& launch = prober_.grid().launch;
        return static_cast<Count>(capacity_) * warp_size /
               (launch.grid.volume() * launch.block.volume());
    }

    Count wave_of(Count block) const {
        const auto number =
            subgrid_.run <= 2 * wave_ && subgrid_.period < blocks_
                ? block / subgrid_.period * subgrid_.run
                : static_cast<Count>(static_cast<double>(block) / static_cast<double>(blocks_) *
                                     static_cast<double>(subgrid_.size));
        return number / wave_;
    }

    /// Blocks of one wave keep roughly in step.
    std::uint64_t time_of(const Prober::Heard& heard) const {
        const Count stretch =
            std::max<Count>(std::bit_width(heard.earlier / 16), heard.earlier / longest_stretch_);
        return std::uint64_t{1} << (11 * wave_number_ + stretch) % 64;
    }

    BufferUse* use_of(const Prober::Heard& heard) {
        const auto& [op, request, pattern, weight, earlier, warp] = heard;
        if (request.target >= buffers_.size()) return nullptr;
        BufferUse& use = buffers_[request.target];
        for (const LineUse& part : pattern.lines) {
            use.first = std::min(use.first, pattern.line(part));
            use.last = std::max(use.last, pattern.line(part));
        }
        return &use;
    }

    unsigned fetched_with(unsigned sectors) const {
        if (fetch_size_.value <= sector_bytes) return sector_count(sectors);
        return sector_count(sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1);
    }

    void capture(const Prober::Heard& heard) {
        const auto& [op, request, pattern, weight, earlier, warp] = heard;
        BufferUse* use = use_of(heard);
        if (use == nullptr) return;
        const MemoryOperand& memory = op.memory();
        const bool passes_l1 = memory.operation != Operation::load || memory.is_volatile ||
                               memory.is_bulk() || memory.hint == CacheHint::bypass_l1;
        use->is_stored_to |= memory.operation == Operation::store;
        const auto times = static_cast<double>(weight);
        const double passes = op.kind != Kind::atomic
                                  ? 1
                                  : static_cast<double>(pattern.cost->requested_bytes) /
                                        static_cast<double>(pattern.cost->useful_bytes);
        for (const LineUse& part : pattern.lines) {
            SeenLine& line = seen_[pattern.line(part).value];
            use->lines += line.sectors == 0 ? times : 0;
            use->sectors += times * sector_count(part.sectors & ~line.sectors);
            use->fetched +=
                times * (fetched_with(line.sectors | part.sectors) - fetched_with(line.sectors));
            if (earlier >= longest_stretch_ && (line.times & time_of(heard)) == 0)
                use->reread += times * sector_count(part.sectors & line.sectors);
            line.sectors |= part.sectors;
            line.times |= time_of(heard);
            if (!passes_l1) continue;
            line.requests += static_cast<float>(times * passes);
            hottest_line_ = std::max<double>(hottest_line_, line.requests);
        }
    }

    void recapture(const Prober::Heard& heard) {
        const auto& [op, request, pattern, weight, earlier, warp] = heard;
        BufferUse* use = use_of(heard);
        if (use == nullptr) return;
        // The lanes of a tile keep their pattern, and those of a gather do not.
        const bool repeats = std::exchange(patterns_[op.id], pattern.serial) == pattern.serial;
        const bool is_scattered = !request.is_affine && !repeats && pattern.lines.size() > 1;
        for (const LineUse& part : pattern.lines) {
            const SeenLine& line = seen_[pattern.line(part).value];
            ++use->probed;
            use->met += line.times != 0 ? 1 : 0;
            use->met_at_once += (line.times & time_of(heard)) != 0 ? 1 : 0;
            use->scattered += is_scattered ? 1 : 0;
        }
    }

    double most_lines_of_launch() const {
        double lines = 0;
        for (std::size_t k = 0; k < buffers_.size(); ++k) {
            const Count whole_lines = prober_.grid().memory.region(k).size / line_bytes;
            const auto size = static_cast<double>(whole_lines);
            lines += std::min(parts_ * buffers_[k].lines, size);
        }
        return lines;
    }

    void run_subgrid() {
        const Prober::Listener listener = [this](const auto& heard) { capture(heard); };
        const bool ends_with_run = subgrid_.run <= 4 * wave_;
        while (done_ < subgrid_.size) {
            const Count block = subgrid_.block(done_++);
            wave_number_ = wave_of(block);
            steps_ += prober_.probe(block, loops_, listener).steps;
            if (done_ >= wave_ && 4 * done_ < 3 * subgrid_.size &&
                (!ends_with_run || done_ % subgrid_.run == 0) &&
                (done_ >= longest_head_ || most_lines_of_launch() > capacity_))
                break;
        }
    }

    /// The others are those that the real card would have run by the same time.
    void run_others() {
        constexpr Count most_probes = 96;
        const Prober::Listener listener = [this](const auto& heard) { recapture(heard); };
        const Prober::Listener notes_extent = [this](const auto& heard) { use_of(heard); };
        Count first = 0;
        Count end = blocks_;
        if (done_ == subgrid_.size) {
            parts_ = static_cast<double>(blocks_) / static_cast<double>(done_);
        } else if (done_ % subgrid_.run == 0) {
            end = done_ / subgrid_.run * subgrid_.period;
        } else {
            first = subgrid_.block(0);
            end =
                std::min(blocks_, first + static_cast<Count>(parts_ * static_cast<double>(done_)));
        }
        for (const Count block : {first, end - 1}) prober_.probe(block, loops_, notes_extent);
        const Count probes = std::min(most_probes, end - first);
        for (Count k = 0; k < probes; ++k) {
            const auto block =
                first +
                static_cast<Count>((static_cast<double>(k) + golden_fraction(k)) *
                                   static_cast<double>(end - first) / static_cast<double>(probes));
            if (subgrid_.holds(block) && block <= subgrid_.block(done_ - 1)) continue;
            wave_number_ = wave_of(block);
            // Their first iterations say enough.
            prober_.probe(block, loops_, listener,
                          k % 32 == 1 ? ~Count{0} : steps_ / 4 / probes + 4096);
        }
    }

    Estimate estimate_for(const BufferUse& use, bool fits_l2) const {
        const auto sharers_for = [&](double met) {
            return 1 + (parts_ - 1) * met / std::max(1.0, use.probed);
        };
        const double coverage = use.lines / use.extent();
        const double at_least = std::clamp(parts_ * coverage, 1.0, parts_);
        const double ever = sharers_for(use.met);
        // When it is shared does not matter if it stays in L2, or if blocks from all over the grid
        // come back to it as the others do.
        const double at_once = fits_l2 || use.extent() < capacity_ / 8 || subgrid_.is_scattered
                                   ? ever
                                   : sharers_for(use.met_at_once);
        const Region region = prober_.grid().memory.region(&use - buffers_.data());
        SharedLines lines{std::min(use.first, line_of({region.begin})),
                          std::max(use.last, line_of({region.begin + region.size - 1}))};
        constexpr double lines_of_l1 = 2048;
        lines.sharers_at_once = use.extent() < lines_of_l1 ? ever : sharers_for(use.met_at_once);
        const double met = use.met / std::max(1.0, use.probed);
        if (use.scattered > use.probed / 2 && at_once < 0.9 * parts_ &&
            std::abs(met - coverage) <= 0.2 * coverage && coverage * use.probed > 8) {
            lines.sharers = parts_;
            lines.is_random = true;
            return {lines};
        }
        // Whether stores complete each other's sectors depends on the very blocks that meet.
        if (use.is_stored_to && ever > 2) return {lines, 1 - 1 / ever};
        if (use.met == use.probed && use.probed > 0 && at_once > 0.9 * parts_) {
            lines.sharers = parts_;
            return {lines};
        }
        // Of a line at the subgrid's edge, it may fetch only the part that it shares.
        const double filled = use.fetched / (sectors_per_line * use.lines);
        const double sharers = filled > 0.6 ? at_least * filled : at_least;
        lines.sharers = sharers > 1.01 ? sharers : 1;
        return {lines, 1 / std::min(at_least, at_once) - 1 / std::max(at_least, ever)};
    }

    Prober& prober_;
    const Subgrid& subgrid_;
    Count wave_;
    const LoopSampling& loops_;
    Count longest_head_;
    Count blocks_;
    double capacity_;        ///< In lines.
    Count longest_stretch_;  ///< In a warp's requests. A line may have left L2 after that.
    Bytes fetch_size_;
    std::vector<BufferUse> buffers_;
    double parts_;  ///< The launch's blocks for each of the subgrid's.
    SparseArray<SeenLine, 8> seen_;
    std::vector<std::uint64_t> patterns_;  ///< The latest of each access.
    Count wave_number_ = 0;
    Count done_ = 0;
    Count steps_ = 0;
    double hottest_line_ = 0;
};

}  // namespace

std::optional<Sharing> measure_sharing(Prober& prober, const Subgrid& subgrid, Count wave,
                                       const SamplePlan& plan, const Card& card) {
    return SharingMeter(prober, subgrid, wave, plan, card).measure();
}

bool blocks_share_tiles(Prober& prober) {
    constexpr Count neighbours = 64;
    constexpr Count fewest_readers = 8;
    constexpr Count most_steps = 8192;
    struct Readers {
        Count blocks = 0;
        Count latest = 0;
    };
    const Count blocks = prober.grid().clusters().volume();
    if (blocks < neighbours) return false;
    const Count first = (blocks - neighbours) / 2 / neighbours * neighbours;
    std::unordered_map<std::uint64_t, Readers> by_request;
    for (Count k = 1; k <= neighbours; ++k) {
        const auto note = [&](const Prober::Heard& heard) {
            if (heard.op.kind != Kind::load) return;
            const LineUse& use = heard.pattern.lines.front();
            Readers& readers =
                by_request[heard.pattern.line(use).value << sectors_per_line | use.sectors];
            readers.blocks += std::exchange(readers.latest, k) != k ? 1 : 0;
        };
        // One from far away tells what all read.
        prober.probe(k == neighbours ? blocks - 1 : first + k - 1, {}, note, most_steps);
    }
    Count all = 0;
    Count of_tiles = 0;
    for (const auto& [request, readers] : by_request) {
        all += readers.blocks;
        if (readers.blocks >= fewest_readers && readers.blocks < neighbours)
            of_tiles += readers.blocks;
    }
    return 4 * of_tiles > all;
}

}  // namespace warpcost::sim
