#include "bench/floor.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/address.hpp"

namespace warpcost::bench {
namespace {

template <std::size_t SetBits>
class PlainCache {
public:
    bool hits(std::uint64_t sector) {
        const std::uint64_t line = sector / sectors_per_line;
        const unsigned bit = 1U << (sector % sectors_per_line);
        Set& set = sets_[(line ^ (line >> SetBits)) % set_count];
        // Each entry is a line's number above its four valid bits; the latest is first.
        std::size_t way = 0;
        while (way < set.size() - 1 && set[way] >> sectors_per_line != line) ++way;
        const std::uint64_t entry =
            set[way] >> sectors_per_line == line ? set[way] : line << sectors_per_line;
        std::copy_backward(set.begin(), set.begin() + way, set.begin() + way + 1);
        set[0] = entry | bit;
        return (entry & bit) != 0;
    }

private:
    using Set = std::array<std::uint64_t, 16>;

    static constexpr std::size_t set_count = std::size_t{1} << SetBits;

    std::vector<Set> sets_ = std::vector<Set>(set_count);
};

}  // namespace

Count simulate_floor(Count threads, Count stride) {
    constexpr std::uint64_t in = 1ULL << 40;
    constexpr std::uint64_t out = 2ULL << 40;
    PlainCache<7> l1;
    PlainCache<15> l2;
    Count misses = 0;
    for (Count first = 0; first < threads; first += warp_size) {
        for (const std::uint64_t buffer : {in, out}) {
            std::uint64_t previous = 0;
            for (unsigned lane = 0; lane < warp_size; ++lane) {
                const std::uint64_t sector =
                    (buffer + (first + lane) * stride * sizeof(float)) / sector_bytes;
                if (sector == previous) continue;
                previous = sector;
                if (!l1.hits(sector) || buffer == out) misses += l2.hits(sector) ? 0 : 1;
            }
        }
    }
    return misses;
}

}  // namespace warpcost::bench
