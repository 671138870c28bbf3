#include "sim/engine/sampling/steady_state/locality.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/memory/cache_set.hpp"

namespace warpcost::sim {

Locality::Locality(Prober& prober, Count block) {
    constexpr unsigned recent_bits = 10;  // About as many lines as L1 has.
    std::vector<LineIndex> recent(std::size_t{1} << recent_bits);
    std::vector<LineIndex> latest(prober.grid().program.accesses.size());
    prober.probe(block, {}, [&](const Prober::Heard& heard) {
        Sums sums{static_cast<double>(heard.pattern.lines.size())};
        for (const LineUse& use : heard.pattern.lines) {
            const LineIndex line = heard.pattern.line(use);
            const LineIndex before = std::exchange(latest[heard.op.id], line);
            if (std::exchange(recent[scramble(line.value) >> (64 - recent_bits)], line) == line)
                continue;
            ++sums.misses;
            if (before == LineIndex{}) continue;
            sums.distance +=
                static_cast<double>(std::max(line, before).value - std::min(line, before).value);
        }
        warps_.resize(std::max(warps_.size(), heard.warp + 1));
        warps_[heard.warp].add(sums);
    });
}

void Locality::Sums::add(const Sums& other, double times) {
    lines += other.lines * times;
    misses += other.misses * times;
    distance += other.distance * times;
}

void Locality::History::add(const Sums& request) {
    constexpr std::size_t most_bins = 1024;
    if (requests == most_bins * width) {
        for (std::size_t k = 0; k < most_bins / 2; ++k) {
            bins[k] = bins[2 * k];
            bins[k].add(bins[2 * k + 1]);
        }
        bins.resize(most_bins / 2);
        width *= 2;
    }
    if (requests++ % width == 0) bins.emplace_back();
    bins.back().add(request);
}

Locality::Sums Locality::until(double share) const {
    Sums sums;
    for (const History& warp : warps_) {
        double left = share * static_cast<double>(warp.bins.size());
        for (const Sums& bin : warp.bins) sums.add(bin, std::clamp(left--, 0.0, 1.0));
    }
    return sums;
}

bool Locality::stays_as_between(double start, double end) const {
    const double weight = (1 - start) / (end - start);
    const Sums whole = until(1);
    Sums error = whole;
    error.add(until(end), -weight);
    error.add(until(start), weight - 1);
    // A miss takes ten times as long as a hit, so a few count.
    return std::abs(error.misses) <= 0.1 * whole.misses + 0.005 * whole.lines &&
           std::abs(error.distance) <= 0.2 * whole.distance + whole.lines;
}

}  // namespace warpcost::sim
