#include "sim/engine/simulate.hpp"

#include <algorithm>
#include <cmath>

#include "sim/engine/clock_reading.hpp"
#include "sim/engine/machine.hpp"
#include "sim/engine/sampling/census.hpp"
#include "sim/engine/sampling/given_data.hpp"
#include "sim/engine/sampling/scale_model/scale_model.hpp"
#include "sim/engine/sampling/steady_state/steady_state.hpp"
#include "sim/engine/steering.hpp"
#include "sim/launch/refusal.hpp"

namespace warpcost::sim {
namespace {

/// Counts are 64-bit, and this leaves room for the bytes of long loops.
constexpr double most_warps_in_launch = 0x1p42;

std::shared_ptr<L2> empty_l2(const Card& card, std::span<const SharedLines> shared) {
    return card.l2.size == Bytes{} ? nullptr : std::make_shared<L2>(card, shared);
}

double transactions_in(const Totals& totals) {
    Count sum = 0;
    for (const SiteTotals& site : totals.sites) sum += site.cost.transactions;
    return static_cast<double>(sum);
}

/// One launch on one card, which may take several runs: to warm L2, or with a larger sample.
class Simulation {
public:
    Simulation(const Launch& launch, const Card& card, const SimulationOptions& options)
        : launch_(launch),
          options_(options),
          program_(compile_program(launch, Evaluation::steering)),
          card_(at_working_clock(card, program_)),
          coalescer_(card, launch.l1),
          occupancy_(occupancy_of({launch.block, program_.shared_bytes, launch.registers}, card)),
          cluster_size_(std::max<Count>(1, launch.cluster_shape().volume())),
          wave_(cluster_leaders(card, cluster_size_).size() * occupancy_.blocks_per_sm) {
        check_cluster_fits(launch, card);
        const Dim3 grid = launch.grid;
        const double warps =
            static_cast<double>(grid.x) * grid.y * grid.z * occupancy_.warps_per_block;
        if (warps == 0) fail("a grid needs at least one block");
        if (warps > most_warps_in_launch)
            fail("a launch of {:.3g} warps is too large to count: the limit is {:.3g}", warps,
                 most_warps_in_launch);
        if (occupancy_.blocks_per_sm * occupancy_.warps_per_block > Sm::most_warps)
            fail("the {} holds more than the {} warps per SM that can be modelled", card.name,
                 Sm::most_warps);
    }

    Totals run() {
        Totals totals =
            options_.exact || program_.blocks_interact ? follow(whole({blocks()})) : sample();
        if (far_reuse_is_unseen_ && may_overflow_l2_) {
            totals.warnings.push_back(
                {"sample_too_small",
                 "the sample did not fill L2, though the whole launch may: DRAM traffic is "
                 "uncertain; warpcost::Options::exact settles it"});
        }
        totals.warnings.insert(totals.warnings.end(), program_.warnings.begin(),
                               program_.warnings.end());
        totals.work = work_;
        totals.is_sass = program_.is_sass();
        totals.why_not_lifted = program_.why_not_lifted;
        return totals;
    }

private:
    Grid fresh_grid() const {
        return {launch_, program_, {.sm_count = card_.sms, .limits = options_.limits}};
    }

    Count blocks() const { return launch_.grid.volume() / cluster_size_; }

    ScaleModel whole(const SamplePlan& plan) const {
        return {card_, Subgrid::whole(blocks()), wave_, plan, {}};
    }

    Totals sample() {
        constexpr double effort_on_whole_card = 3;
        Grid grid = fresh_grid();
        grid.most_resident_blocks(std::min(wave_ * cluster_size_, launch_.grid.volume()));
        Planner planner(grid, coalescer_, options_.effort, options_);
        if (std::optional<Totals> totals = try_scale_model(planner)) return std::move(*totals);

        const SamplePlan plan = planner.plan(blocks(), wave_, effort_on_whole_card);
        if (plan.work > options_.most_work) throw TooMuchWork();
        if (may_end_early(planner, whole(plan))) {
            const Totals counts = count(planner, {});
            Totals totals = follow_until_steady(whole(plan), planner, counts);
            if (!totals.exact) recount(totals, counts);
            return totals;
        }
        take_census_if_needed(plan);
        Totals totals = follow(whole(plan));
        // The first blocks run until L2 is full, but only longer intervals do that for a loop.
        if (far_reuse_is_unseen_ && plan.loops.interval != 0 && options_.caches == nullptr &&
            options_.effort >= 1) {
            const SamplePlan larger = planner.plan(blocks(), wave_, 3 * effort_on_whole_card);
            if (larger.loops.interval != plan.loops.interval) {
                take_census_if_needed(larger);
                totals = follow(whole(larger));
            }
        }
        if (census_ && !totals.exact) recount(totals, census_->counts);
        return totals;
    }

    std::optional<Totals> try_scale_model(Planner& planner) {
        // A single wave lasts as long as its slowest SM, which a few of them seldom include.
        const double patience = blocks() <= wave_ ? 3 : 1;
        if (options_.caches != nullptr || planner.is_uneven() ||
            given_data_steer(program_, launch_) ||
            planner.can_spare(static_cast<double>(blocks()) / patience) ||
            planner.longest_block() > 2)
            return std::nullopt;
        const std::optional<ScaleModel> model =
            plan_scale_model(planner, card_, occupancy_.blocks_per_sm);
        if (!model) return std::nullopt;

        const Totals counts = count(planner, model->counted_loops);
        Totals totals = may_end_early(planner, *model)
                            ? follow_until_steady(*model, planner, counts)
                            : follow(*model);
        const double parts =
            static_cast<double>(blocks()) / static_cast<double>(model->subgrid.size);
        const auto agrees = [&](double in_model, double in_launch) {
            constexpr double tolerance = 0.04;
            return std::abs(in_model * parts - in_launch) <= tolerance * in_launch;
        };
        if (has_hot_line(*model, totals.timing.time) || hangs_on_merged_reads(totals) ||
            !agrees(totals.machine_instructions, counts.machine_instructions) ||
            !agrees(transactions_in(totals), transactions_in(counts)))
            return std::nullopt;
        recount(totals, counts);
        totals.exact = false;
        totals.simulated_share /= parts;
        totals.timing.tensor_products *= parts;
        for (Cycles& stalled : totals.timing.stalls.cycles) stalled = stalled * parts;
        return totals;
    }

    /// The requests of the whole launch.
    Totals count(Planner& planner, const LoopSampling& loops) const {
        Grid grid = fresh_grid();
        const ScaleModel all =
            whole({.loops = options_.counts_every_request ? LoopSampling{} : loops});
        const SmSetup setup = setup_for(grid, all);
        if (options_.counts_every_request) return take_census(setup, options_.threads).counts;
        return count_within(setup, std::max<Count>(4, planner.affordable_blocks(loops) / 4),
                            options_.threads);
    }

    bool may_end_early(Planner& planner, const ScaleModel& model) const {
        return options_.caches == nullptr && !given_data_steer(program_, launch_) &&
               planner.is_long_wave(model.subgrid.size, model.wave, model.plan);
    }

    Totals follow_until_steady(const ScaleModel& model, Planner& planner, const Totals& counts) {
        const double parts =
            static_cast<double>(blocks()) / static_cast<double>(model.subgrid.size);
        const SteadyState steady_state(counts, parts, planner);
        const Totals totals = follow(model, &steady_state);
        return totals.exact || steady_state.stands_for_launch(totals) ? totals : follow(model);
    }

    SmSetup setup_for(Grid& grid, const ScaleModel& model) const {
        return {grid,
                model.card,
                coalescer_,
                occupancy_,
                model.subgrid,
                model.sharing.lines,
                model.plan.loops,
                options_.rewrite,
                options_.uses_fast_paths,
                options_.warm};
    }

    /// Loops that read no data are still sampled in it, unless every request has to be counted.
    void take_census_if_needed(const SamplePlan& plan) {
        const bool samples_blocks = plan.samples_blocks(blocks());
        const bool is_needed = options_.counts_every_request
                                   ? samples_blocks || plan.loops.interval != 0
                                   : samples_blocks && given_data_steer(program_, launch_);
        if (census_ || !is_needed) return;
        Grid grid = fresh_grid();
        const ScaleModel all =
            whole({.loops = options_.counts_every_request ? LoopSampling{} : plan.loops});
        census_ = take_census(setup_for(grid, all), options_.threads);
    }

    Totals follow(const ScaleModel& model, const SteadyState* steady_state = nullptr) {
        std::shared_ptr<L2> own;
        std::shared_ptr<L2>& l2 = options_.caches != nullptr ? options_.caches->l2 : own;
        if (!l2) l2 = empty_l2(model.card, model.sharing.lines);
        if (!options_.warm || !l2) return run_once(model, steady_state, l2, 0, 1);
        run_once(model, steady_state, l2, 0, 0.5);
        return run_once(model, steady_state, l2, 0.5, 0.5);
    }

    BlockScheduler::Shape shape_of(const Subgrid& subgrid, Dim3 grid) const {
        if (subgrid.size == blocks()) return {grid.x, Count{grid.x} * grid.y, subgrid.size};
        return {subgrid.run, subgrid.run, subgrid.size};
    }

    Totals run_once(const ScaleModel& model, const SteadyState* steady_state,
                    const std::shared_ptr<L2>& l2, double done_before, double share) {
        Grid grid = fresh_grid();
        SmSetup setup = setup_for(grid, model);
        setup.steady_state = steady_state;
        Machine machine(setup, l2, options_.threads);
        BlockScheduler scheduler(model.plan, shape_of(model.subgrid, grid.clusters()), model.wave,
                                 census_ ? &census_->profile : nullptr);
        machine.run(scheduler, [&](double done) {
            if (work_ + machine.work() > options_.most_work) throw TooMuchWork();
            if (options_.progress) options_.progress(done_before + share * done);
        });
        work_ += machine.work();
        Totals totals = machine.totals(options_.warm);
        warn_of_unfilled_steering(grid, totals);
        refuse_unseen_steering(grid);
        if (l2 && done_before == 0) judge_sample(machine.log(), l2->capacity_in_lines());
        return totals;
    }

    /// A sample that has not filled L2 cannot tell what the skipped parts would leave there or push
    /// out of it, unless they bring in next to nothing.
    void judge_sample(const TrafficLog& log, Count capacity) {
        may_overflow_l2_ = log.new_lines > capacity;
        far_reuse_is_unseen_ = log.simulated_new_lines < capacity && log.new_lines > capacity / 8 &&
                               4 * log.new_lines > 5 * log.simulated_new_lines;
    }

    const Launch& launch_;
    const SimulationOptions& options_;
    Program program_;
    Card card_;
    Coalescer coalescer_;
    Occupancy occupancy_;
    Count cluster_size_;
    Count wave_;  ///< In clusters.
    std::optional<Census> census_;
    double work_ = 0;
    bool far_reuse_is_unseen_ = false;
    bool may_overflow_l2_ = false;
};

}  // namespace

Totals simulate(const Launch& launch, const Card& card, const SimulationOptions& options) {
    return Simulation(launch, card, options).run();
}

}  // namespace warpcost::sim
