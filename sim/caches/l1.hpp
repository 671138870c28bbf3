#pragma once

#include <vector>

#include "sim/caches/cache_set.hpp"

namespace warpcost {

/// One SM's first-level cache: 128 B lines of four sectors, 16 ways. A full set gives up a line at
/// random. That fits an H100, where a row that is read twice misses the second time in proportion
/// to the traffic between, long before that traffic has filled L1.
///
/// A miss claims its sectors at once, so a later request for them is a hit that waits for the same
/// fill; the hardware's counters call that a hit too. Stores are written through. Where they
/// allocate, they make whole sectors valid; elsewhere they drop the line's data.
///
/// Not modelled: any limit on the misses in flight.
class L1 {
public:
    struct Lookup {
        SectorMask missing = 0;
        std::uint32_t& filled_at;  ///< The cycle of the line's latest fill, for the caller to keep.
    };

    explicit L1(Bytes size) : map_(sets_in(size)), sets_(sets_in(size)) {}

    Lookup load(LineIndex line, SectorMask sectors) {
        const CachePlace place = map_.place(line);
        Set& set = sets_[place.set];
        const unsigned way = claim(set, place.tag);
        const SectorMask missing = sectors & ~set.valid[way];
        set.valid[way] |= sectors;
        return {missing, set.filled_at[way]};
    }

    void store(LineIndex line, SectorMask whole_sectors, std::uint32_t now) {
        const CachePlace place = map_.place(line);
        Set& set = sets_[place.set];
        const unsigned way = claim(set, place.tag);
        if (set.valid[way] == 0) set.filled_at[way] = now;
        set.valid[way] |= whole_sectors;
    }

    void drop(LineIndex line) {
        const CachePlace place = map_.place(line);
        Set& set = sets_[place.set];
        if (const unsigned way = set.lines.find(place.tag); way != TagSet::ways) set.valid[way] = 0;
    }

private:
    struct alignas(32) Set {
        TagSet lines;
        std::array<SectorMask, TagSet::ways> valid;
        unsigned ways_in_use;
        std::array<std::uint32_t, TagSet::ways> filled_at;
    };

    unsigned claim(Set& set, std::uint32_t tag) {
        unsigned way = set.lines.find(tag);
        if (way != TagSet::ways) return way;
        random_ = random_ * 1664525 + 1013904223;
        way = set.ways_in_use < TagSet::ways ? set.ways_in_use++ : random_ >> 28;
        set.lines.tags[way] = tag;
        set.valid[way] = 0;
        return way;
    }

    std::uint32_t random_ = 0;
    SetMap map_;
    std::vector<Set> sets_;
};

}  // namespace warpcost
