#pragma once

#include "sim/memory/cache_set.hpp"
#include "warpcost/units.hpp"

namespace warpcost::sim {

/// The same run of consecutive blocks out of each period of the grid, such as a part of each row.
struct Subgrid {
    Count size = 0;
    Count period = 1;
    Count run = 1;
    Count offset = 0;           ///< Of the run, in its period.
    bool is_scattered = false;  ///< Each run lies at an offset of its own instead.

    static Subgrid whole(Count blocks) { return {blocks, blocks, blocks}; }

    /// The number in the grid of the block that has this number here.
    Count block(Count number) const {
        return number / run * period + offset_in(number / run) + number % run;
    }

    bool holds(Count block) const {
        return block % period - offset_in(block / period) < run && block <= this->block(size - 1);
    }

private:
    Count offset_in(Count number_of_period) const {
        return is_scattered ? (scramble(number_of_period + 1) >> 32) % (period - run + 1) : offset;
    }
};

}  // namespace warpcost::sim
