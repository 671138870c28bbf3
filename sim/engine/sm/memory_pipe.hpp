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
        for (const LineUse& use : pattern.lines)
            by_bank += std::uint64_t{1} << (16 * tag_bank(pattern.line(use)));
        const auto in_bank = [&](unsigned bank) {
            return static_cast<std::uint16_t>(by_bank >> (16 * bank));
        };
        return std::max({in_bank(0), in_bank(1), in_bank(2), in_bank(3)});
    }

    /// A request that hits goes through the data banks whole. Any other goes in the parts that the
    /// tag stage made of it, and each part has its own conflicts.
    static unsigned split_wavefronts(const Pattern& pattern, unsigned parts, unsigned as_a_whole) {
        if (as_a_whole == 1 || as_a_whole == pattern.lines.size() || parts > warp_size)
            return std::max(parts, as_a_whole);
        std::array<std::array<std::uint32_t, tag_banks>, warp_size> words;
        std::fill_n(words.begin(), parts, std::array<std::uint32_t, tag_banks>{});
        std::array<unsigned, tag_banks> filled{};
        for (const LineUse& use : pattern.lines) {
            const unsigned bank = tag_bank(pattern.line(use));
            words[filled[bank]++][bank] = words_used(use.bytes);
        }
        unsigned passes = 0;
        for (const auto [a, b, c, d] : std::span(words).first(parts)) {
            const std::uint32_t twice = (a & b) | (c & d) | ((a | b) & (c | d));
            const std::uint32_t thrice = (a & b & (c | d)) | (c & d & (a | b));
            passes +=
                1 + (twice != 0 ? 1 : 0) + (thrice != 0 ? 1 : 0) + ((a & b & c & d) != 0 ? 1 : 0);
        }
        return std::max(passes, as_a_whole);
    }

    Delay load_cached(PipeRequest request, bool is_read_only, Ledger& ledger) {
        L1& cache = is_read_only && read_only_ ? *read_only_ : l1_;
        const auto now = request.cycle();
        // Lanes that each walk through a row ask for the same many sectors again and again.
        constexpr std::size_t many_lines = 6;
        const bool is_noted =
            request.pattern.lines.size() >= many_lines && request.pattern.footprint != 0;
        const std::uint64_t key =
            scramble(request.pattern.footprint + request.pattern.origin.value);
        Footprint& known = footprints_[key >> 58];
        if (is_noted && known.key == key && known.cache == &cache &&
            known.changes == cache.changes()) {
            ledger.traffic(request.site).l1_hit_sectors += request.weight * known.sectors;
            return {known.arrival.cycles_after(now) * (1 / nominal_trip)};
        }
        std::int32_t longest_trip = 0;
        std::int32_t longest_wait = 0;
        Count hits = 0;
        for (const LineUse& use : request.pattern.lines) {
            const LineIndex line = request.pattern.line(use);
            const L1::Lookup found = cache.load(line, use.sectors);
            hits += sector_count(use.sectors & ~found.missing);
            if (found.missing == 0) {
                longest_wait = std::max(longest_wait, found.arrival.cycles_after(now));
                continue;
            }
            const std::int32_t trip = read(request, line, found.missing, ledger);
            found.arrival = L1::Arrival(now + trip);
            longest_trip = std::max(longest_trip, trip);
        }
        ledger.traffic(request.site).l1_hit_sectors += request.weight * hits;
        const std::int32_t wait = std::max(longest_trip, longest_wait);
        if (is_noted && longest_trip == 0)
            known = {key, &cache, cache.changes(), static_cast<unsigned>(hits),
                     L1::Arrival(now + wait)};
        return {wait * (1 / nominal_trip), longest_trip > 0};
    }

    Delay load_uncached(PipeRequest request, Ledger& ledger) {
        std::int32_t longest_trip = 0;
        for (const LineUse& use : request.pattern.lines) {
            longest_trip = std::max(longest_trip,
                                    read(request, request.pattern.line(use), use.sectors, ledger));
        }
        return {longest_trip * (1 / nominal_trip), true};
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
            delay.factor = std::max(delay.factor, trip_cycles(line) * (1 / nominal_trip));
        }
        if (addresses != nullptr)
            add_passes(*addresses, std::span(outbox_->requests).subspan(first));
        return delay;
    }

    /// When all that has been sent will have left the SM.
    double drained_at() const { return port_free_; }

private:
    static constexpr unsigned tag_banks = 4;
    static constexpr std::size_t queue_length = 64;
    static constexpr std::size_t buffered_writes = 12;  ///< Their data takes room, so fewer wait.
    // An SM's share of L2 while the others want theirs.
    static constexpr unsigned cycles_per_read = 2;
    static constexpr unsigned cycles_per_written_sector = 2;
    static constexpr double cycles_in_queue = 24;

    struct Queued {
        LineIndex line;
        double leaves_at = 0;
        std::uint32_t position = 0;
        std::uint32_t written = 0;
    };

    /// Sectors that all hit in a cache, as they will again until it changes.
    struct Footprint {
        std::uint64_t key = 0;
        const L1* cache = nullptr;
        std::uint32_t changes = 0;
        unsigned sectors = 0;
        L1::Arrival arrival;
    };

    static unsigned tag_bank(LineIndex line) {
        constexpr std::uint64_t even_bits = 0x5555555555555555ULL;
        return (std::popcount(line.value & even_bits) & 1) +
               2 * (std::popcount(line.value & ~even_bits) & 1);
    }

    /// A bit for each word of a line, in some order.
    static std::uint32_t words_used(const ByteMasks& bytes) {
        std::uint32_t words = 0;
        for (unsigned sector = 0; sector < sectors_per_line; ++sector) {
            const std::uint32_t halves = bytes[sector] | bytes[sector] >> 1;
            words |= ((halves | halves >> 2) & 0x11111111U) << sector;
        }
        return words;
    }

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
        const unsigned cycles = kind == LineRequest::Kind::read
                                    ? cycles_per_read
                                    : 1 + cycles_per_written_sector * sector_count(sectors);
        port_free_ = std::max(port_free_, request.clock) + cycles;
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

    std::int32_t read(PipeRequest request, LineIndex line, SectorMask sectors, Ledger& ledger) {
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
        return trip_cycles(line);
    }

    /// Trips are not equally long: each line has a fixed, pseudo-random time with the nominal mean
    /// and a long tail. Warps therefore drift apart, and the slowest of many lines is later than
    /// one. SMs that read the same lines keep in step, as real ones do by waiting for the same
    /// fills.
    static std::int32_t trip_cycles(LineIndex line) {
        static_assert(nominal_trip == 500);
        const std::uint64_t hash = scramble(line.value);
        return 390 + (150 * static_cast<std::uint16_t>(hash >> 16) >> 16) +
               35 * std::countl_zero(hash | 1ULL << 54);
    }

    L1 l1_;
    std::optional<L1> read_only_;
    bool allocates_on_store_;
    bool merges_;
    bool starts_trip_ = false;
    double port_free_ = 0;
    Outbox* outbox_ = nullptr;
    std::array<Queued, queue_length> queue_;
    std::array<Footprint, 64> footprints_;
};

}  // namespace warpcost
