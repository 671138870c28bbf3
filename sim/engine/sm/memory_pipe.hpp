#pragma once

#include <optional>

#include "sim/caches/l1.hpp"
#include "sim/caches/l2.hpp"
#include "sim/engine/sm/chain.hpp"
#include "sim/engine/sm/ledger.hpp"

namespace warpcost {

/// A coalesced request on its way through an SM.
struct PipeRequest {
    Pattern pattern;
    SiteId site = 0;
    Count weight = 1;
    double clock = 0;

    std::uint32_t cycle() const {
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(clock));
    }
};

/// How long a request keeps its warp waiting, in nominal trips.
struct Delay {
    double factor = 0;
    bool is_fresh = false;  ///< Some line had to be asked for, and was not already on its way.
};

/// The way from an SM's warps to the memory system: the tag stage, L1, the read-only cache, and a
/// short queue in which requests for one line merge until they leave.
class MemoryPipe {
public:
    MemoryPipe(const Card& card, Bytes carve_out);

    /// The next line that is asked for starts a new trip.
    void begin_trip() { starts_trip_ = true; }

    void send_to(Outbox& outbox) {
        outbox_ = &outbox;
        queue_ = {};
    }

    /// Lines whose tags lie in one of the four banks are looked up one after another.
    static unsigned tag_wavefronts(const Pattern& pattern) {
        if (pattern.lines.size() == 1) return 1;
        std::uint64_t by_bank = 0;
        for (const LineUse& use : pattern.lines) {
            const std::uint64_t line = pattern.line(use).value;
            constexpr std::uint64_t even_bits = 0x5555555555555555ULL;
            by_bank += std::uint64_t{1} << (16 * (std::popcount(line & even_bits) & 1) +
                                            32 * (std::popcount(line & ~even_bits) & 1));
        }
        const auto in_bank = [&](unsigned bank) {
            return static_cast<std::uint16_t>(by_bank >> (16 * bank));
        };
        return std::max({in_bank(0), in_bank(1), in_bank(2), in_bank(3)});
    }

    Delay load_cached(PipeRequest request, bool is_read_only, Ledger& ledger) {
        L1& cache = is_read_only && read_only_ ? *read_only_ : l1_;
        const auto now = request.cycle();
        Delay delay;
        std::int32_t longest_wait = 0;
        Count hits = 0;
        for (const LineUse& use : request.pattern.lines) {
            const LineIndex line = request.pattern.line(use);
            const L1::Lookup found = cache.load(line, use.sectors);
            hits += sector_count(use.sectors & ~found.missing);
            if (found.missing == 0) {
                longest_wait =
                    std::max(longest_wait, static_cast<std::int32_t>(found.filled_at - now));
                continue;
            }
            const double factor = read(request, line, found.missing, ledger);
            found.filled_at = now + static_cast<std::uint32_t>(factor * nominal_trip);
            delay = {std::max(delay.factor, factor), true};
        }
        ledger.traffic(request.site).l1_hit_sectors += request.weight * hits;
        delay.factor = std::max(delay.factor, longest_wait * (1 / nominal_trip));
        return delay;
    }

    Delay load_uncached(PipeRequest request, Ledger& ledger) {
        Delay delay{.is_fresh = true};
        for (const LineUse& use : request.pattern.lines) {
            delay.factor = std::max(delay.factor,
                                    read(request, request.pattern.line(use), use.sectors, ledger));
        }
        return delay;
    }

    void store(PipeRequest request) {
        const auto now = request.cycle();
        for (const LineUse& use : request.pattern.lines) {
            const LineIndex line = request.pattern.line(use);
            if (allocates_on_store_) {
                l1_.store(line, whole_sectors(use.bytes), now);
            } else {
                l1_.drop(line);
            }
            if (const Queued* earlier = waiting(request, line, LineRequest::Kind::write)) {
                outbox_->requests[earlier->position].sectors |= use.sectors;
                ByteMasks& bytes = outbox_->written[earlier->written];
                for (unsigned sector = 0; sector < sectors_per_line; ++sector)
                    bytes[sector] |= use.bytes[sector];
            } else {
                send(request, line, use.sectors, LineRequest::Kind::write);
                outbox_->written.push_back(use.bytes);
            }
        }
    }

    /// `addresses` is null if no two lanes meet on a word, or if the assembler has joined them.
    Delay update(PipeRequest request, const Step& step, const Request* addresses) {
        Delay delay{.is_fresh = true};
        const std::size_t first = outbox_->requests.size();
        for (const LineUse& use : request.pattern.lines) {
            const LineIndex line = request.pattern.line(use);
            l1_.drop(line);
            LineRequest& sent = send(request, line, use.sectors, LineRequest::Kind::atomic);
            sent.adds_floats = step.memory.adds_floats;
            sent.starts_trip =
                step.operation == Operation::atomic && std::exchange(starts_trip_, false);
            delay.factor = std::max(delay.factor, trip_factor(line));
        }
        if (addresses != nullptr)
            add_passes(*addresses, std::span(outbox_->requests).subspan(first));
        return delay;
    }

    /// When all that has been sent will have left the SM.
    double drained_at() const { return port_free_; }

private:
    static constexpr std::size_t queue_length = 64;
    static constexpr std::size_t buffered_writes = 12;  ///< Their data takes room, so fewer wait.
    static constexpr double cycles_per_request = 1;
    static constexpr double cycles_in_queue = 24;

    struct Queued {
        LineIndex line;
        double leaves_at = 0;
        std::uint32_t position = 0;
        std::uint32_t written = 0;
    };

    static void add_passes(const Request& atomic, std::span<LineRequest> lines);

    static std::size_t place_in_queue(LineIndex line) {
        return (line.value * 0x9E3779B97F4A7C15ULL) >> 58;
    }

    const Queued* waiting(PipeRequest request, LineIndex line, LineRequest::Kind kind) const {
        const Queued& queued = queue_[place_in_queue(line)];
        if (queued.line != line || request.clock >= queued.leaves_at || !merges_) return nullptr;
        if (kind == LineRequest::Kind::write &&
            outbox_->requests.size() - queued.position > buffered_writes)
            return nullptr;
        const LineRequest& earlier = outbox_->requests[queued.position];
        return earlier.kind == kind && earlier.weight == request.weight ? &queued : nullptr;
    }

    LineRequest& send(PipeRequest request, LineIndex line, SectorMask sectors,
                      LineRequest::Kind kind) {
        const unsigned flits = kind == LineRequest::Kind::read ? 1 : 1 + sector_count(sectors) / 2;
        port_free_ = std::max(port_free_, request.clock) + flits * cycles_per_request;
        queue_[place_in_queue(line)] = {line, port_free_ + cycles_in_queue,
                                        static_cast<std::uint32_t>(outbox_->requests.size()),
                                        static_cast<std::uint32_t>(outbox_->written.size())};
        // Field by field: a whole copy would have to wait for these narrow stores.
        LineRequest& sent = outbox_->requests.emplace_back();
        sent.line = line;
        sent.weight = request.weight;
        sent.site = request.site;
        sent.cycle = static_cast<std::uint16_t>(request.cycle());
        sent.kind = kind;
        sent.sectors = sectors;
        return sent;
    }

    double read(PipeRequest request, LineIndex line, SectorMask sectors, Ledger& ledger) {
        if (const Queued* earlier = waiting(request, line, LineRequest::Kind::read)) {
            SectorMask& asked = outbox_->requests[earlier->position].sectors;
            ledger.l1_miss_sectors += request.weight * sector_count(sectors & ~asked);
            asked |= sectors;
        } else {
            send(request, line, sectors, LineRequest::Kind::read).starts_trip =
                std::exchange(starts_trip_, false);
            ledger.l1_miss_requests += request.weight;
            ledger.l1_miss_sectors += request.weight * sector_count(sectors);
        }
        return trip_factor(line);
    }

    /// Trips are not equally long: each line has a fixed, pseudo-random factor with a mean of 1 and
    /// a long tail. Warps therefore drift apart, and the slowest of many lines is later than one.
    /// SMs that read the same lines keep in step, as real ones do by waiting for the same fills.
    static double trip_factor(LineIndex line) {
        const std::uint64_t hash = scramble(line.value);
        return 0.78 + 0.3 / 65536 * static_cast<std::uint16_t>(hash >> 16) +
               0.07 * std::countl_zero(hash | 1ULL << 54);
    }

    L1 l1_;
    std::optional<L1> read_only_;
    bool allocates_on_store_;
    bool merges_;
    bool starts_trip_ = false;
    double port_free_ = 0;
    Outbox* outbox_ = nullptr;
    std::array<Queued, queue_length> queue_;
};

}  // namespace warpcost
