#pragma once

#include <map>
#include <vector>

#include "sim/runtime/device/modules.hpp"
#include "sim/runtime/pricing/history.hpp"
#include "sim/runtime/pricing/program_caches.hpp"
#include "sim/runtime/program/journal.hpp"

namespace warpcost::runtime {

struct Price {
    KnownCost cost;
    std::vector<std::size_t> steering_buffers;  ///< Those whose contents the cost depends on.
};

/// Simulates launches on the card, whose caches last from one to the next, and writes the results
/// in the journal.
///
/// A kernel's first launch is simulated whole, and so are later ones until a fixed allowance for
/// the program is spent; after that they are sampled. Advice is worked out for the first launch,
/// and for any that takes much longer than the last one that had it.
class Pricer {
public:
    Pricer(const RunSettings& settings, JournalWriter& journal, ProgramCaches& caches)
        : settings_(settings), journal_(journal), caches_(caches) {}

    Price price(const Kernel& kernel, const Launch& launch);

    bool is_reported(const Kernel& kernel) const;
    bool caches_last() const { return !settings_.cold && !settings_.simulation.warm; }

private:
    struct KernelPast {
        double instructions_per_thread = 0;  ///< In its latest simulation.
        Seconds featured_time;
    };

    bool can_afford_whole(const KernelPast& past, double threads);

    const RunSettings& settings_;
    JournalWriter& journal_;
    ProgramCaches& caches_;
    std::map<const Kernel*, KernelPast> pasts_;
    double spent_instructions_ = 0;
};

}  // namespace warpcost::runtime
