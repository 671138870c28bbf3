#pragma once

#include <algorithm>

namespace warpcost {

/// The latencies, in cycles, that order a simulation's events. They are the same for every card
/// and are never fitted, so that a fit does not have to simulate again.
inline constexpr double nominal_l1_latency = 32;
inline constexpr double nominal_trip = 500;

/// The longest run of dependent work up to some point, as if no unit ever had a queue.
struct Chain {
    double length = 0;  ///< In cycles, with nominal latencies.
    double trips = 0;
    double spread = 0;

    double cycles_in_sm() const { return length - (trips + spread) * nominal_trip; }

    /// With a wait for memory that lasts `factor` nominal trips, `fresh` of them for a new request.
    Chain after_trip(double factor, double fresh) const {
        return {length + nominal_l1_latency + factor * nominal_trip, trips + fresh,
                spread + factor - fresh};
    }
    void extend_to(const Chain& other) {
        // Field by field: a whole copy would have to wait for the stores that made `other`.
        if (other.length <= length) return;
        length = other.length;
        trips = other.trips;
        spread = other.spread;
    }
    void add(const Chain& other, double times) {
        length += times * other.length;
        trips += times * other.trips;
        spread += times * other.spread;
    }
};

/// When something happens: on the SM's clock, where warps queue for units, and along its chain.
struct Moment {
    double clock = 0;
    Chain chain;

    void advance(double cycles) {
        clock += cycles;
        chain.length += cycles;
    }
    void wait_for(const Moment& other) {
        clock = std::max(clock, other.clock);
        chain.extend_to(other.chain);
    }
};

}  // namespace warpcost
