#include "sim/engine/machine.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "sim/engine/sampling/steady_state/steady_state.hpp"

namespace warpcost::sim {
namespace {

/// Below this, waking other threads costs more than they save.
constexpr Count steps_worth_sharing = 1000;

constexpr double work_per_engine_step = 30;
constexpr double work_per_packet = 90;

/// A little less than the nearest answer takes.
Cycles epoch_length(const Card& card) {
    constexpr Cycles shortest{64};
    constexpr double share_of_latency = 0.8;
    return later(shortest, share_of_latency * (card.l2.size == Bytes{} ? card.timing.dram_latency
                                                                       : card.timing.l2_latency));
}

}  // namespace

Machine::Machine(const SmSetup& setup, std::shared_ptr<L2> l2, unsigned threads)
    : setup_(setup),
      l2_lines_(l2 ? l2->capacity_in_lines() : 0),
      pool_(threads),
      sites_(setup.grid),
      traces_(setup, sites_),
      memory_(setup.card, std::move(l2), setup.parts()),
      dispatcher_(setup.card, setup.grid.cluster_size, setup.occupancy.blocks_per_sm,
                  setup.subgrid.size, setup.parts() > 1),
      contexts_(pool_.size()),
      sms_(setup.card.sms),
      epoch_{{}, epoch_length(setup.card)},
      answered_(epoch_) {
    for (const InstructionRun& run : setup.grid.program.runs) runs_.emplace_back(run, setup.card);
    for (const SmGroup sms : groups_of(setup.card, setup.grid.cluster_size)) {
        group_of_.resize(sms.end, groups_.size());
        groups_.push_back({.sms = sms, .link = GpcLink(setup.card.timing), .next_due = Sm::never});
    }
}

ThreadContext& Machine::context_of(unsigned worker) {
    if (!contexts_[worker]) contexts_[worker] = std::make_unique<ThreadContext>(setup_, sites_);
    return *contexts_[worker];
}

void Machine::make_sms(unsigned first) {
    std::vector<Sm*> peers(setup_.grid.cluster_size);
    for (unsigned rank = 0; rank < peers.size(); ++rank) {
        sms_[first + rank] =
            std::make_unique<Sm>(setup_, runs_, memory_.map(), first + rank, group_of_[first]);
        peers[rank] = sms_[first + rank].get();
    }
    for (Sm* sm : peers) sm->join(peers);
    groups_[group_of_[first]].leaders.push_back(peers.front());
}

/// How many times L2 has been filled.
double Machine::filled() const {
    if (l2_lines_ == 0) return INFINITY;
    return static_cast<double>(memory_.simulated_new_lines()) / static_cast<double>(l2_lines_);
}

void Machine::deal(BlockScheduler& scheduler) {
    if (!dispatcher_.has_room() || scheduler.is_done()) return;
    const double times_filled = filled();
    while (dispatcher_.has_room()) {
        std::optional<SampledBlock> sampled = scheduler.next(times_filled);
        if (!sampled) return;
        sampled->block = setup_.subgrid.block(sampled->block);
        const Dispatcher::Start start = dispatcher_.start(sampled->weight);
        if (!sms_[start.sm]) make_sms(start.sm);
        sms_[start.sm]->start(start.place,
                              {*sampled, traces_.find_or_record(sampled->block, sampled->weight)},
                              start.time);
        Group& group = groups_[group_of_[start.sm]];
        group.next_due = std::min(group.next_due, start.time);
        has_weighted_blocks_ |= sampled->weight != 1;
    }
}

Count Machine::take_vacancies() {
    std::vector<Sm::Vacancy> all;
    for (const Group& group : groups_) {
        if (group.steps == 0) continue;
        for (Sm* sm : group.leaders) {
            all.insert(all.end(), sm->vacancies.begin(), sm->vacancies.end());
            sm->vacancies.clear();
        }
    }
    std::ranges::sort(all, {}, [](const Sm::Vacancy& vacancy) {
        return std::tuple(vacancy.end.simulated.value, vacancy.sm, vacancy.place);
    });
    for (const Sm::Vacancy& vacancy : all)
        dispatcher_.vacate(vacancy.sm, vacancy.place, vacancy.end);
    return all.size();
}

void Machine::receive(Group& group) {
    if (!group.dispatches.empty()) {
        for (const Dispatch& sent : group.dispatches) group.link.enter(sent.packets, answered_);
        if (group.link.work_off(answered_)) {
            for (const Dispatch& sent : group.dispatches) group.link.delay(sent.packets, answered_);
        }
    }
    for (const Dispatch& sent : group.dispatches) sms_[sent.sm]->port().receive(epoch_.start);
    group.dispatches.clear();
}

/// The SMs of a cluster wake each other's warps, so they go in shorter steps.
Count Machine::advance_cluster(const std::vector<Sm*>& peers, ThreadContext& context) const {
    for (Sm* sm : peers) sm->retry_blocked_warps(epoch_.start);
    if (peers.size() == 1) return peers.front()->advance(epoch_, context);
    constexpr int parts = 4;
    Count steps = 0;
    for (int part = 0; part < parts; ++part) {
        const Epoch step{epoch_.start + epoch_.length * part / parts, epoch_.length / parts};
        for (Count before = ~Count{0}; std::exchange(before, steps) != steps;) {
            for (Sm* sm : peers) steps += sm->advance(step, context);
        }
    }
    return steps;
}

void Machine::advance(Group& group, ThreadContext& context) {
    group.steps = 0;
    if (group.next_due >= epoch_.end()) return;
    receive(group);
    group.next_due = Sm::never;
    for (const Sm* leader : group.leaders) {
        group.steps += advance_cluster(leader->peers(), context);
        for (Sm* sm : leader->peers()) {
            group.next_due = std::min(group.next_due, sm->next_due());
            if (const std::span<Packet> packets = sm->port().dispatch(epoch_); !packets.empty())
                group.dispatches.push_back({packets, static_cast<std::uint16_t>(sm->index()),
                                            static_cast<std::uint16_t>(&group - groups_.data())});
        }
    }
}

Count Machine::run_groups(bool in_parallel) {
    if (in_parallel) {
        pool_.run(groups_.size(), [&](std::size_t number, unsigned worker) {
            advance(groups_[number], context_of(worker));
        });
    } else {
        for (Group& group : groups_) advance(group, context_of(0));
    }
    Count steps = 0;
    for (const Group& group : groups_) steps += group.steps;
    return steps;
}

/// With a whole wave in an endless loop, no single block would reach its limit for hours.
void Machine::watch_for_stall(Count steps, Count finished_blocks) {
    stalled_steps_ = finished_blocks > 0 ? 0 : stalled_steps_ + steps;
    if (setup_.grid.program.blocks_interact) return setup_.grid.check_stall(stalled_steps_);
    const bool was_stalled =
        std::exchange(is_stalled_, stalled_steps_ >= setup_.grid.options.limits.block_steps / 4);
    if (!is_stalled_ || was_stalled) return;
    for (const auto& sm : sms_) {
        if (const std::optional<Count> oldest = sm ? sm->oldest_cluster() : std::nullopt)
            return run_alone(setup_.grid, *oldest, setup_.coalescer, setup_.loops);
    }
}

double Machine::instructions() const {
    double sum = 0;
    for (const auto& sm : sms_) sum += sm ? sm->activity().instructions : 0;
    return sum;
}

std::vector<std::vector<Count>> Machine::steps_of_blocks() const {
    std::vector<std::vector<Count>> steps;
    for (const auto& sm : sms_) {
        if (sm) sm->add_steps_of_blocks(steps.emplace_back());
    }
    return steps;
}

SampledEnd Machine::end() const {
    if (!last_stretch_) return dispatcher_.end();
    const auto [start, before, weight] = *last_stretch_;
    // The last epoch has gone past the end.
    const double needed =
        (setup_.steady_state->instructions() - before) / (instructions() - before);
    const Cycles mean = start + (epoch_.start - start) * (static_cast<double>(weight) * needed);
    return {epoch_.start, mean * setup_.steady_state->lag_of(steps_of_blocks()) - epoch_.start};
}

void Machine::look_for_steady_state() {
    SteadyState::Progress progress{instructions(), work_, filled(),
                                   std::vector<Count>(setup_.grid.program.blocks.size()),
                                   steps_of_blocks()};
    for (const auto& context : contexts_) {
        for (std::size_t k = 0; context && k < progress.basic_block_counts.size(); ++k)
            progress.basic_block_counts[k] += context->stats.basic_block_counts[k];
    }
    const Count weight = setup_.steady_state->weight_from(progress);
    if (weight == 1) return;
    last_stretch_ = {epoch_.start, progress.instructions, weight};
    has_weighted_blocks_ = true;
    for (const auto& sm : sms_) {
        if (sm) sm->reweigh(weight);
    }
}

void Machine::run(BlockScheduler& scheduler, const std::function<void(double)>& progress) {
    constexpr Count steps_between_reports = 100000;
    const bool may_share = pool_.size() > 1 && !setup_.grid.program.blocks_interact;
    std::vector<Dispatch> dispatches;
    Count steps = 0;
    Count unreported = 0;
    Count finished_blocks = 0;
    for (;;) {
        deal(scheduler);
        const Cycles due = std::ranges::min_element(groups_, {}, &Group::next_due)->next_due;
        if (due == Sm::never) break;
        epoch_.start = later(epoch_.start, due);
        steps = run_groups(may_share && steps >= steps_worth_sharing);

        dispatches.clear();
        for (const Group& group : groups_)
            dispatches.insert(dispatches.end(), group.dispatches.begin(), group.dispatches.end());
        if (!dispatches.empty()) memory_.serve(dispatches, epoch_, sites_.size(), pool_);
        work_ += work_per_engine_step * static_cast<double>(steps);
        for (const Dispatch& sent : dispatches)
            work_ += work_per_packet * static_cast<double>(sent.packets.size());
        answered_ = epoch_;
        epoch_.start = epoch_.end();

        const Count finished = take_vacancies();
        finished_blocks += finished;
        watch_for_stall(steps, finished);
        if (last_stretch_ && instructions() >= setup_.steady_state->instructions()) break;
        if ((unreported += steps) < steps_between_reports) continue;
        unreported = 0;
        if (setup_.steady_state != nullptr && !last_stretch_ && finished_blocks == 0)
            look_for_steady_state();
        if (progress) progress(scheduler.progress(finished_blocks));
    }
    if (dispatcher_.running() != 0 && !last_stretch_)
        throw std::logic_error("warps wait for what never comes");
    if (progress) progress(1);
}

}  // namespace warpcost::sim
