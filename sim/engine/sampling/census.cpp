#include "sim/engine/sampling/census.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <tuple>

#include "base/threads/parallel.hpp"
#include "base/threads/vectorised.hpp"
#include "sim/engine/requests/request_counter.hpp"
#include "sim/engine/sampling/sampling.hpp"
#include "sim/engine/summary.hpp"
#include "sim/engine/traces/trace_cache.hpp"
#include "sim/exec/cluster.hpp"
#include "sim/memory/cache_set.hpp"

namespace warpcost::sim {
namespace {

/// The sink that keeps no time, and only adds up a Workload.
class Tally {
public:
    explicit Tally(const Program& program) : program_(program) {}

    Workload workload;
    double weight = 1;

    void forget_lines() { recent_ = {}; }

    void add_global(const Event& /*event*/, const GlobalRequest& request) {
        unsigned sectors = 0;
        unsigned repeated = 0;
        for (const LineUse& use : request.pattern.lines) {
            const LineIndex line = request.pattern.line(use);
            LineIndex& recent = recent_[scramble(line.value) >> (64 - recent_bits)];
            repeated += std::exchange(recent, line) == line ? 1 : 0;
            sectors += sector_count(use.sectors);
        }
        add(Workload::transactions, sectors);
        add(Workload::lines, request.pattern.lines.size());
        add(Workload::new_lines, request.pattern.lines.size() - repeated);
        if (request.route == Route::update)
            add(Workload::collisions, repeated + lanes_that_meet(request));
    }

    void add(const Event& event) {
        if (event.kind == Event::Kind::shared || event.kind == Event::Kind::remote)
            add(Workload::transactions, event.detail);
        if (event.kind == Event::Kind::loop_weight) weight = static_cast<double>(event.amount);
    }
    void add(std::span<const Event> lead_in) {
        for (const Event& event : lead_in) {
            if (event.kind == Event::Kind::compute)
                workload.parts[Workload::instructions] +=
                    weight * program_.runs[event.amount].instructions;
        }
    }

    void add_swap(const Event& event, const Request& /*request*/) {
        add(Workload::transactions, event.detail);
    }

    static bool is_ahead(bool /*is_ordered*/) { return false; }
    static void add_constant(const Event& /*event*/, const Request& /*request*/) {}
    static void split_latest_request(std::span<const LineUse> /*parts*/) {}

private:
    static constexpr unsigned recent_bits = 10;

    static unsigned lanes_that_meet(const GlobalRequest& atomic) {
        if (!atomic.lanes_meet) return 0;
        unsigned bytes = 0;
        for (const LineUse& use : atomic.pattern.lines) {
            for (const std::uint32_t mask : use.bytes) bytes += std::popcount(mask);
        }
        const unsigned lanes = std::popcount(atomic.request.lanes.bits);
        return lanes - std::min(lanes, bytes / atomic.op.memory().width());
    }

    void add(Workload::Part part, Count count) {
        workload.parts[part] += weight * static_cast<double>(count);
    }

    const Program& program_;
    std::array<LineIndex, std::size_t{1} << recent_bits> recent_{};
};

/// One thread's part of a census.
class BlockCounter {
public:
    BlockCounter(const SmSetup& setup, SiteIndex& sites)
        : setup_(setup),
          context_(setup, sites),
          tally_(setup.grid.program),
          cluster_(setup.grid, 0),
          warps_(cluster_.warp_count()) {}

    void forget_lines() { tally_.forget_lines(); }

    /// The result is that of one block, whatever it stands for.
    Workload count(Count number, Count weight = 1) {
        static const auto best_run = vectorised<run>();
        cluster_.start(number);
        for (CountedWarp& warp : warps_) warp.start(weight);
        while (!cluster_.is_finished()) {
            cluster_.for_each_runnable([&](RunningWarp& warp, unsigned index) {
                warps_[index].running = &warp;
                tally_.weight = static_cast<double>(warps_[index].skipper.weight());
                best_run(*this, warps_[index]);
            });
        }
        return std::exchange(tally_.workload, {});
    }

    Stats& stats() {
        context_.bundles.enter_all(context_.stats);
        return context_.stats;
    }

private:
    static Stop run(BlockCounter& self, CountedWarp& warp) {
        RequestCounter counter(warp, self.setup_, self.context_, self.tally_);
        return warp.running->run(counter);
    }

    const SmSetup& setup_;
    ThreadContext context_;
    Tally tally_;
    Cluster cluster_;
    std::vector<CountedWarp> warps_;
};

/// Goes through the grid in batches. Blocks that have a trace are counted by it; threads share the
/// rest, in tasks that depend on the grid alone.
class CensusTaker {
public:
    CensusTaker(const SmSetup& setup, unsigned threads)
        : setup_(setup),
          blocks_(setup.grid.clusters().volume()),
          group_size_((blocks_ + most_groups - 1) / most_groups),
          task_size_(group_size_ * std::clamp<Count>(blocks_ / tasks_per_batch, 1, 64)),
          groups_((blocks_ + group_size_ - 1) / group_size_),
          pool_(threads),
          sites_(setup.grid),
          traces_(setup, sites_),
          counters_(pool_.size()),
          trace_counter_(setup, sites_) {}

    /// Nothing if more blocks than that have no trace.
    std::optional<Census> take(Count most_interpreted) {
        Count interpreted = 0;
        for (Count first = 0; first < blocks_; first += tasks_per_batch * task_size_) {
            std::vector<std::vector<Count>> tasks(tasks_per_batch);
            const Count end = std::min(blocks_, first + tasks_per_batch * task_size_);
            for (Count block = first; block < end; ++block) {
                if (count_by_trace(block)) continue;
                if (++interpreted > most_interpreted) return std::nullopt;
                tasks[(block - first) / task_size_].push_back(block);
            }
            pool_.run(tasks.size(), [&](std::size_t task, unsigned worker) {
                if (!tasks[task].empty()) interpret(tasks[task], worker);
            });
        }
        Stats stats(setup_.grid, sites_);
        for (const auto& counter : counters_) {
            if (counter) stats.absorb(counter->stats());
        }
        traces_.enter_all(stats);
        return Census{counts_in(stats, sites_, setup_), {std::move(groups_), group_size_, blocks_}};
    }

private:
    static constexpr Count most_groups = 1 << 20;
    static constexpr Count tasks_per_batch = 256;

    bool count_by_trace(Count block) {
        const BlockTrace* trace = traces_.find_or_record(block, 1).trace;
        if (trace == nullptr) return false;
        const auto [known, is_new] = workloads_.try_emplace(trace);
        if (is_new) {
            trace_counter_.forget_lines();
            known->second = trace_counter_.count(block);
        }
        groups_[block / group_size_].add(known->second, 1);
        return true;
    }

    void interpret(const std::vector<Count>& blocks, unsigned worker) {
        if (!counters_[worker]) counters_[worker] = std::make_unique<BlockCounter>(setup_, sites_);
        counters_[worker]->forget_lines();
        for (const Count block : blocks)
            groups_[block / group_size_].add(counters_[worker]->count(block), 1);
    }

    const SmSetup& setup_;
    Count blocks_;
    Count group_size_;
    Count task_size_;
    std::vector<Workload> groups_;
    ThreadPool pool_;
    SiteIndex sites_;
    TraceCache traces_;
    std::vector<std::unique_ptr<BlockCounter>> counters_;  ///< By thread.
    BlockCounter trace_counter_;  ///< Its stats are not used: a trace has its own.
    std::map<const BlockTrace*, Workload> workloads_;
};

/// Counts a grid from samples of its corners, edges, faces and inside.
class SampleCounter {
public:
    SampleCounter(const SmSetup& setup, Count affordable)
        : setup_(setup),
          grid_(setup.grid.clusters()),
          sites_(setup.grid),
          counter_(setup, sites_),
          share_(static_cast<double>(affordable) / static_cast<double>(grid_.volume())) {
        for (const Span z : spans_of(grid_.z)) {
            for (const Span y : spans_of(grid_.y)) {
                for (const Span x : spans_of(grid_.x)) count_box(x, y, z);
            }
        }
    }

    /// Whether those of each part all did the same, so that the counts are likely to be exact.
    bool blocks_are_alike() const { return blocks_are_alike_; }
    Totals counts() { return counts_in(counter_.stats(), sites_, setup_); }

private:
    struct Span {
        Count first = 0;
        Count size = 0;
    };

    static std::vector<Span> spans_of(Count size) {
        if (size == 1) return {{0, 1}};
        if (size == 2) return {{0, 1}, {1, 1}};
        return {{0, 1}, {1, size - 2}, {size - 1, 1}};
    }

    void count_box(Span x, Span y, Span z) {
        const Count blocks = x.size * y.size * z.size;
        const auto wanted = static_cast<Count>(std::ceil(share_ * static_cast<double>(blocks)));
        const Count samples = std::min(blocks, wanted);
        std::optional<std::pair<double, double>> before;
        for (Count k = 0, first = 0; k < samples; ++k) {
            const Count weight = (blocks - first) / (samples - k);
            const Count place =
                first + static_cast<Count>(golden_fraction(k + 1) * static_cast<double>(weight));
            const Count row = place / x.size;
            const Workload own = counter_.count(
                x.first + place % x.size +
                    grid_.x * (y.first + row % y.size + grid_.y * (z.first + row / y.size)),
                weight);
            const std::pair cost(own.parts[Workload::instructions],
                                 own.parts[Workload::transactions]);
            blocks_are_alike_ &= before.value_or(cost) == cost;
            before = cost;
            first += weight;
        }
    }

    const SmSetup& setup_;
    Dim3 grid_;
    SiteIndex sites_;
    BlockCounter counter_;
    double share_;
    bool blocks_are_alike_ = true;
};

/// What a site that the sample has missed does at least, unless other sites have its lines in L1.
void pass_on_to_l2(SiteTotals& site) {
    CacheTraffic& traffic = site.traffic;
    const auto [requests, sectors] =
        site.operation == Operation::load
            ? std::tie(traffic.l2_read_requests, traffic.l2_read_sectors)
        : site.operation == Operation::store
            ? std::tie(traffic.l2_write_requests, traffic.l2_write_sectors)
            : std::tie(traffic.l2_atomic_requests, traffic.l2_atomic_sectors);
    requests = std::max(site.requests, site.cost.sectors / sectors_per_line);
    sectors = site.cost.sectors;
}

}  // namespace

Census take_census(const SmSetup& setup, unsigned threads) {
    return CensusTaker(setup, threads).take(~Count{0}).value();
}

Totals count_within(const SmSetup& setup, Count affordable, unsigned threads) {
    constexpr Count most_replayed = 1 << 21;
    constexpr Count times_more_for_exact_counts = 16;
    const Count blocks = setup.grid.clusters().volume();
    if (blocks <= most_replayed && (blocks <= affordable || TraceCache::serves(setup))) {
        if (std::optional<Census> census = CensusTaker(setup, threads).take(affordable))
            return std::move(census->counts);
    }
    SampleCounter sample(setup, affordable);
    if (sample.blocks_are_alike() || blocks > times_more_for_exact_counts * affordable)
        return sample.counts();
    return take_census(setup, threads).counts;
}

const SiteTotals* same_site_in(const Totals& totals, const SiteTotals& site) {
    const auto key = [](const SiteTotals& each) {
        return std::tuple_cat(
            std::tie(each.location, each.operation, each.space, each.buffer, each.width),
            std::tuple(each.costliest.access.hint == CacheHint::remote));
    };
    const auto found = std::ranges::lower_bound(totals.sites, key(site), std::less{}, key);
    return found != totals.sites.end() && key(*found) == key(site) ? &*found : nullptr;
}

void recount(Totals& sampled, const Totals& counted) {
    std::vector<SiteTotals> sites = counted.sites;
    for (SiteTotals& site : sites) {
        const SiteTotals* found = same_site_in(sampled, site);
        if (found == nullptr) {
            if (site.space == Space::global) pass_on_to_l2(site);
            continue;
        }
        site.stall_share = found->stall_share;
        site.traffic = found->traffic;
        site.traffic.scale(site.cost.bytes, found->cost.bytes);
    }
    sampled.sites = std::move(sites);
    sampled.extents = counted.extents;
    sampled.steering_buffers = counted.steering_buffers;
    sampled.basic_block_counts = counted.basic_block_counts;
    sampled.machine_instructions = counted.machine_instructions;
    sampled.ptx_warp_instructions = counted.ptx_warp_instructions;
}

}  // namespace warpcost::sim
