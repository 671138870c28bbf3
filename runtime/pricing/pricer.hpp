#pragma once

#include <map>
#include <vector>

#include "runtime/device/modules.hpp"
#include "runtime/pricing/glimpse.hpp"
#include "runtime/pricing/history.hpp"
#include "runtime/pricing/program_caches.hpp"
#include "runtime/program/journal.hpp"

namespace warpcost::runtime {

struct Price {
    KnownCost cost;
    std::vector<std::size_t> steering_buffers;  ///< Those whose contents the cost depends on.
};

/// Simulates launches on the card, whose caches last from one to the next, and writes the results
/// in the journal.
///
/// A kernel's first launch is simulated whole, and so are later ones until a fixed allowance for
/// the program is spent; after that they are sampled, or take the totals of an earlier launch that
/// a Glimpse cannot tell from them. Advice is worked out for the first launch, and for any that
/// takes much longer than the last one that had it.
class Pricer {
public:
    Pricer(const RunSettings& settings, JournalWriter& journal, ProgramCaches& caches)
        : settings_(settings), journal_(journal), caches_(caches) {}

    Price price(const Kernel& kernel, const Launch& launch, Trail trail);

    bool is_reported(const Kernel& kernel) const;
    bool caches_last() const { return !settings_.cold && !settings_.simulation.warm; }

private:
    struct KernelPast {
        double instructions_per_thread = 0;  ///< In its latest simulation.
        Seconds featured_time;
        bool is_worth_glimpses = true;
    };

    /// The latest launch that was sampled in full, with one trail and after one past.
    struct Precedent {
        Glimpse glimpse;
        Totals totals;
    };

    bool can_afford_whole(const KernelPast& past, double threads);
    Totals sample_or_recall(KernelPast& past, const Launch& launch, Trail trail);
    Totals simulate_in_turn(const Launch& launch, bool exact);

    const RunSettings& settings_;
    JournalWriter& journal_;
    ProgramCaches& caches_;
    std::map<const Kernel*, KernelPast> pasts_;
    std::map<std::pair<std::size_t, std::size_t>, Precedent> precedents_;
    double spent_instructions_ = 0;
};

}  // namespace warpcost::runtime
