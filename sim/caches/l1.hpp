#pragma once

#include <vector>

#include "sim/caches/cache_set.hpp"

namespace warpcost {

/// One SM's first-level cache: 128 B lines of four sectors, 16 ways, least recently used out first.
///
/// A miss claims its sectors at once, so a later request for them is a hit that waits for the same
/// fill; the hardware's counters call that a hit too. Stores are written through. Where they
/// allocate, they make whole sectors valid; elsewhere they drop the line's data.
///
/// Not modelled: the real replacement policy, and any limit on the misses in flight.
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
        unsigned way = set.tags.find(place.tag);
        if (way == TagSet::ways) {
            way = set.tags.replace_oldest(place.tag);
            set.valid[way] = sectors;
            return {sectors, set.filled_at[way]};
        }
        set.tags.touch(way);
        const SectorMask missing = sectors & ~set.valid[way];
        set.valid[way] |= sectors;
        return {missing, set.filled_at[way]};
    }

    void store(LineIndex line, SectorMask whole_sectors, std::uint32_t now) {
        const CachePlace place = map_.place(line);
        Set& set = sets_[place.set];
        unsigned way = set.tags.find(place.tag);
        if (way == TagSet::ways) {
            way = set.tags.replace_oldest(place.tag);
            set.valid[way] = 0;
            set.filled_at[way] = now;
        } else {
            set.tags.touch(way);
        }
        set.valid[way] |= whole_sectors;
    }

    void drop(LineIndex line) {
        const CachePlace place = map_.place(line);
        Set& set = sets_[place.set];
        if (const unsigned way = set.tags.find(place.tag); way != TagSet::ways) set.valid[way] = 0;
    }

private:
    struct alignas(64) Set {
        TagSet tags;
        std::array<SectorMask, TagSet::ways> valid;
        std::array<std::uint32_t, TagSet::ways> filled_at;
    };

    SetMap map_;
    std::vector<Set> sets_;
};

}  // namespace warpcost
