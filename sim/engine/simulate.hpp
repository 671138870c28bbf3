#pragma once

#include <cmath>
#include <exception>
#include <functional>
#include <memory>

#include "sim/card.hpp"
#include "sim/engine/requests/rewrite.hpp"
#include "sim/engine/totals.hpp"
#include "sim/exec/fault.hpp"
#include "sim/launch/launch.hpp"

namespace warpcost::sim {

class L2;

/// What L2 holds between the launches of one program. It starts empty.
struct LastingCaches {
    std::shared_ptr<L2> l2;
};

struct TooMuchWork : std::exception {};

struct SimulationOptions {
    bool exact = false;
    /// Even in a sampled launch, the sites' requests and costs are exact, and every fault is found.
    bool counts_every_request = false;
    bool warm = false;  ///< The steady state of repeating this launch.
    unsigned threads = 1;
    double effort = 1;             ///< Scales the size of the sample.
    double head_effort = 1;        ///< Scales again what its first blocks may spend on filling L2.
    double most_work = INFINITY;   ///< As in Totals. Beyond it, the simulation throws TooMuchWork.
    double spare_work = INFINITY;  ///< The most that goes to more SMs than the sample needs.
    ExecutionLimits limits;
    LastingCaches* caches = nullptr;  ///< If set, the launch starts from these and updates them.
    AccessRewrite rewrite;
    bool uses_fast_paths = true;                ///< Memos and traces, which change no result.
    std::function<void(double done)> progress;  ///< From 0 to 1, on the calling thread.
};

/// Runs the launch through the card's SMs and caches. Throws KernelFault or CardLimitError.
Totals simulate(const Launch& launch, const Card& card, const SimulationOptions& options);

}  // namespace warpcost::sim
