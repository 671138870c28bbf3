#pragma once

#include <vector>

#include "sim/engine/sampling/prober.hpp"

namespace warpcost::sim {

/// How the locality of one block changes while it runs. Its counts do not show that: a gather from
/// a table that outgrows the caches takes the same transactions throughout.
class Locality {
public:
    /// Executes the block, with every iteration.
    Locality(Prober& prober, Count block);

    /// Whether all that follows `start` is like the stretch from there to `end`. Both are shares of
    /// each warp's requests.
    bool stays_as_between(double start, double end) const;

private:
    struct Sums {
        double lines = 0;
        double misses = 0;    ///< Lines that were not used lately.
        double distance = 0;  ///< Of those, in lines, from the one before at the same access.

        void add(const Sums& other, double times = 1);
    };

    /// One warp's sums, in bins of a number of requests that doubles as they fill up.
    struct History {
        std::vector<Sums> bins;
        Count width = 1;
        Count requests = 0;

        void add(const Sums& request);
    };

    Sums until(double share) const;

    std::vector<History> warps_;
};

}  // namespace warpcost::sim
