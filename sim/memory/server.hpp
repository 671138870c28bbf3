#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "warpcost/units.hpp"

namespace warpcost::sim {

constexpr Cycles later(Cycles a, Cycles b) { return Cycles(std::max(a.value, b.value)); }

/// A unit that does one piece of work after another, in the order in which they come.
struct Server {
    Cycles free;

    /// Returns when that work starts.
    Cycles serve(Cycles now, Cycles work) {
        const Cycles start = later(free, now);
        free = start + work;
        return start;
    }
};

/// One that also adds up its work over the whole launch.
struct MeteredServer : Server {
    Cycles busy;
    Cycles credit;  ///< The idle time that it can make up for.

    /// Returns how long that work waits. It stands for `weight` like it.
    Cycles wait(Cycles now, Cycles work, double weight) {
        busy += work * weight;
        return later({}, serve(now - credit, work) - now);
    }
};

/// So many places to wait in, which are given up in the order in which they were taken.
class Room {
public:
    explicit Room(std::size_t places = 1) : free_(places) {}

    /// Holds the next place until then. Returns when its last holder left.
    Cycles take(Cycles until) {
        next_ = next_ + 1 == free_.size() ? 0 : next_ + 1;
        return std::exchange(free_[next_], until);
    }

private:
    std::vector<Cycles> free_;
    std::size_t next_ = 0;
};

}  // namespace warpcost::sim
