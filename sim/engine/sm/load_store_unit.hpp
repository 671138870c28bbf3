#pragma once

#include <optional>

#include "sim/engine/requests/stats.hpp"
#include "sim/engine/sm/lsu_pipe.hpp"
#include "sim/engine/sm/port.hpp"
#include "sim/engine/sm/tag_stage.hpp"
#include "sim/engine/traces/trace.hpp"
#include "sim/memory/l1.hpp"

namespace warpcost::sim {

/// A request of a trace, on its way through an SM.
struct PipeRequest : PlacedLines {
    const TracedRequest& traced;
    const AtomicPasses* passes = nullptr;
    SiteId site = 0;
    Count weight = 1;
    Completion* waiter = nullptr;
    Count block = 0;
    unsigned interleaved = 1;  ///< Warps whose stores L1 takes in turn, with its own.
    std::uint8_t gpc = 0;
    std::uint64_t copy = 0;  ///< Of its lines, in a scale model.

    LineIndex in_l1(const LineUse& use) const { return {line(use).value + (copy << 48)}; }
};

/// The pipe from an SM's warps to its port. L1's tag stage takes global requests, and its data
/// stage has the banks that L1 and shared memory share. Hits do not wait for earlier misses.
/// The members that take a request return when it leaves the warps' queue.
class LoadStoreUnit {
public:
    LoadStoreUnit(const Card& card, const SliceMap& map, Bytes carve_out, bool is_warm,
                  SmActivity& activity)
        : card_(card),
          timing_(card.timing),
          activity_(activity),
          pipe_(card.l1.pipe_entries),
          waiting_(card.l1.waiting_lookups),
          l1_(card.l1.size - std::min(card.l1.size, carve_out)),
          port_(card, map, l1_.capacity_in_lines(), is_warm, activity) {
        if (card.l1.read_only_size > Bytes{}) read_only_.emplace(card.l1.read_only_size);
    }

    Port& port() { return port_; }
    const Port& port() const { return port_; }

    /// When the data stage has done all that it has been given.
    Cycles banks_free() const { return banks_.free; }
    Cycles copy_engine_free() const { return copy_engine_.free; }

    /// One warp can take only every other wavefront.
    Cycles latency_of(Cycles of_one_wavefront, Cycles work) const {
        return of_one_wavefront + 2 * (work - timing_.memory_instruction);
    }

    Cycles behind_global(Cycles now) { return pipe_.behind_global(now); }

    Cycles use_banks(Cycles now, Cycles work, double weight) {
        activity_.shared_data += work * weight;
        if (factors_.free > now) factors_.free += work;
        return banks_.serve(now, work);
    }

    /// The tensor cores read their factors in the cycles that the warps leave.
    void read_factors(Cycles now, Cycles work, double weight) {
        activity_.shared_data += work * weight;
        factors_.serve(later(now, banks_.free), work);
    }
    Cycles factors_read() const { return factors_.free; }

    /// Returns when the last of the sectors has left.
    Cycles reach_peer(Cycles now, Count sectors, double weight) {
        const Cycles work = timing_.remote_sector * static_cast<double>(sectors);
        activity_.remote += work * weight;
        return remote_.serve(now, work) + work;
    }

    Cycles access(Cycles now, const PipeRequest& request, Stats& stats) {
        const TracedRequest& traced = request.traced;
        const auto weight = static_cast<double>(static_cast<std::int64_t>(request.weight));
        const unsigned parts = traced.goes_by_lane ? 1 : tag_wavefronts(request);
        stats.traffic(request.site).tag_wavefronts += request.weight * parts;
        const Cycles lookups =
            later(timing_.l1_wavefront * parts,
                  traced.is_texture ? timing_.texture_request
                                    : later(timing_.l1_request, timing_.memory_instruction));
        tags_.free = later(tags_.free, port_.free() - timing_.port_backlog);
        Server& banks = card_.l1.is_apart_from_shared() ? l1_banks_ : banks_;
        const Cycles start = later(tags_.serve(now, lookups), banks.free);
        activity_.tags += lookups * weight;
        pipe_.add_global(start);

        const bool bypasses_l1 = traced.is_asynchronous && traced.route == Route::uncached_load;
        const Port::Sender sender{
            start,
            request.weight,
            request.waiter,
            request.site,
            traced.kind,
            !traced.goes_by_lane,
            request.gpc,
            !bypasses_l1,
            start + later(lookups, timing_.l1_wavefront * traced.data_wavefronts),
            request.block};
        port_.drain_writes(start);
        const bool leaves_sm = route(request, sender, stats);
        if (leaves_sm && traced.kind.fills_l1 && !bypasses_l1) wait_for_lines(parts);
        unsigned wavefronts = traced.data_wavefronts;
        if (leaves_sm && parts > 1 && card_.l1.splits_misses)
            wavefronts = split_wavefronts(request, parts, wavefronts);
        // L2's answers are written into shared memory beside the wavefronts.
        if (bypasses_l1) wavefronts = 1;
        Cycles work = later(timing_.l1_wavefront * wavefronts, timing_.memory_instruction);
        if (traced.route == Route::store) work += timing_.l1_write_request * traced.lines;
        if (traced.route == Route::uncached_load) work += card_.l1.uncached_line * traced.lines;
        banks.serve(now, work);
        activity_.l1_data += work * weight;
        if (request.waiter != nullptr) {
            const Cycles latency = latency_of(timing_.l1_latency, later(lookups, work));
            request.waiter->include(start + latency);
            activity_.global.add(leaves_sm ? Cycles{} : latency, start - now, weight);
        }
        return start;
    }

    /// The copy engine works through its lines while the warp goes on.
    [[gnu::noinline]] void copy_in_bulk(Cycles now, const PipeRequest& request, Stats& stats) {
        const Cycles work = timing_.bulk_line * request.traced.lines;
        copy_engine_.free = later(copy_engine_.free, port_.free() - timing_.port_backlog);
        const Cycles start = copy_engine_.serve(now, work);
        activity_.copy_engine += work * static_cast<double>(request.weight);
        route(request,
              {start, request.weight, request.waiter, request.site, request.traced.kind, false,
               request.gpc},
              stats);
    }

private:
    /// Sectors that all hit in a cache, as they will again until it changes.
    struct Footprint {
        std::uint64_t key = 0;
        const L1* cache = nullptr;
        std::uint32_t changes = 0;
        unsigned sectors = 0;
    };

    struct Found {
        unsigned hits = 0;  ///< Sectors.
        bool has_missed = false;
        bool waits = false;  ///< For a line that was on its way.
    };

    /// The lookups of a load that lacks any of its lines wait in one queue, and leave it in order.
    /// While that is full, L1 takes no more.
    void wait_for_lines(unsigned lookups) {
        if (waiting_.empty()) return;
        for (unsigned k = 0; k < lookups; ++k) {
            next_waiting_ = next_waiting_ + 1 == waiting_.size() ? 0 : next_waiting_ + 1;
            const std::uint32_t fill = std::exchange(waiting_[next_waiting_], port_.latest_fill());
            tags_.free = later(tags_.free, port_.arrival_if_due(fill));
        }
    }

    /// Returns false if L1 had all of it.
    bool route(const PipeRequest& request, const Port::Sender& sender, Stats& stats) {
        L1::Cursor cursor;
        switch (request.traced.route) {
            case Route::cached_load: return load(request, sender, l1_, stats);
            case Route::read_only_load:
                return load(request, sender, read_only_ ? *read_only_ : l1_, stats);
            case Route::uncached_load:
                for (const LineUse& use : request.lines)
                    port_.read(sender, request.line(use), use.sectors);
                break;
            case Route::store:
                for (const LineUse& use : request.lines) {
                    const LineIndex line = request.line(use);
                    if (card_.l1.allocates_on_store && !request.traced.is_bulk) {
                        l1_.store(request.in_l1(use), whole_sectors(use.bytes), port_.no_fill(),
                                  cursor);
                    } else {
                        l1_.drop(request.in_l1(use), cursor);
                    }
                    port_.write(sender, line, use.sectors, use.bytes,
                                request.interleaved * request.lines.size());
                }
                break;
            case Route::update:
                for (std::size_t k = 0; const LineUse& use : request.lines) {
                    l1_.drop(request.in_l1(use), cursor);
                    port_.update(sender, request.line(use), use.sectors, use.bytes,
                                 request.passes != nullptr ? request.passes[k++] : AtomicPasses{});
                }
                break;
        }
        return true;
    }

    bool load(const PipeRequest& request, const Port::Sender& sender, L1& cache, Stats& stats) {
        // Lanes that each walk through a row ask for the same many sectors again and again.
        constexpr std::size_t many_lines = 6;
        const bool may_repeat = request.lines.size() >= many_lines && request.traced.footprint != 0;
        const std::uint64_t key =
            scramble(request.traced.footprint + request.origin.value + (request.copy << 48));
        Footprint& known = footprints_[key >> 58];
        Found found;
        if (may_repeat && known.key == key && known.cache == &cache &&
            known.changes == cache.changes()) {
            found.hits = known.sectors;
        } else {
            found = look_up(request, sender, cache);
            if (may_repeat && !found.has_missed && !found.waits)
                known = {key, &cache, cache.changes(), found.hits};
        }
        if (found.hits > 0)
            stats.traffic(request.site).l1_hit_sectors += request.weight * found.hits;
        return found.has_missed || found.waits;
    }

    Found look_up(const PipeRequest& request, const Port::Sender& sender, L1& cache) {
        Found all;
        L1::Cursor cursor;
        for (const LineUse& use : request.lines) {
            const LineIndex line = request.line(use);
            const L1::Lookup found = cache.load(request.in_l1(use), use.sectors, cursor);
            all.hits += sector_count(use.sectors & ~found.missing);
            if (found.missing == 0) {
                all.waits |= port_.await_fill(found.fill, sender.waiter);
            } else {
                found.fill = port_.read(sender, line, found.missing);
                all.has_missed = true;
            }
        }
        return all;
    }

    const Card& card_;
    const Timing& timing_;
    SmActivity& activity_;
    Server tags_;
    Server banks_;
    Server l1_banks_;  ///< Where L1 has its own.
    Server factors_;
    Server remote_;
    Server copy_engine_;
    LsuPipe pipe_;
    std::vector<std::uint32_t> waiting_;  ///< The fill that each of the latest lookups waits for.
    std::size_t next_waiting_ = 0;
    L1 l1_;
    std::optional<L1> read_only_;
    Port port_;
    std::array<Footprint, 64> footprints_;
};

}  // namespace warpcost::sim
