// Takes the order of loads and waits, and the cycles between them, from the machine code.

#include <algorithm>
#include <limits>
#include <utility>

#include "sim/program/machine_code/matching.hpp"

namespace warpcost {
namespace {

/// Cycles until a result arrives that has a scoreboard but does not come from far memory.
float near_latency(sass::Unit unit) {
    switch (unit) {
        case sass::Unit::near_memory: return 26;
        case sass::Unit::far_memory: return 32;  // A spilled register, from L1.
        default: return 18;
    }
}

/// Beyond the stall that its own instruction states.
constexpr float branch_cycles = 7;

class ScriptWriter {
public:
    ScriptWriter(FlowGraph& graph, const StepsByLine& steps, std::vector<Script>& scripts)
        : graph_(graph), steps_(steps), scripts_(scripts) {
        for (std::uint32_t block = 0; block < graph.blocks.size(); ++block) {
            for (std::uint32_t index = 0; index < graph.blocks[block].body.size(); ++index) {
                if (is_order_point(step_at(graph, {block, index})))
                    order_points_.push_back({block, index});
            }
        }
    }

    void add(const Segment& segment, std::uint8_t pending) {
        std::vector<const sass::Instruction*> code;
        for (const Portion& portion : segment.portions)
            code.insert(code.end(), portion.code.begin(), portion.code.end());
        std::ranges::sort(code);

        const Ending ending = ending_of(segment);
        seen_.clear();
        Script script{beats_of(code, segment, ending.place, pending), ending.portion->copies};
        const bool waits =
            std::ranges::any_of(script.beats, [](const Beat& beat) { return beat.awaited != 0; });
        if (seen_.empty() && !waits) {
            Step& timed = ending.is_order_point ? step_at(graph_, ending.place)
                                                : graph_.blocks[ending.portion->owner].jump;
            timed.delay += script.beats[0].cycles / static_cast<float>(script.turns);
            return;
        }
        for (const Portion& portion : segment.portions) count_turns(portion, segment);
        const std::uint32_t loop = ending.portion->loop;
        Step* jump = loop == nowhere ? nullptr : &graph_.blocks[graph_.loops[loop].last].jump;
        if (jump != nullptr && jump->overlap == script.turns && script.turns > 1 &&
            jump->script == nowhere && !ending.is_order_point) {
            jump->script = scripts_.size();
        } else {
            cues_.emplace_hint(cues_.lower_bound(ending.place), ending.place, scripts_.size());
        }
        scripts_.push_back(std::move(script));
    }

    /// Last, since it moves the steps.
    void insert_cues() {
        for (const auto& [place, script] : cues_) {
            Step wait = make_step(Action::wait);
            wait.script = script;
            std::vector<Step>& body = graph_.blocks[place.block].body;
            wait.overlap = body.empty() ? 1 : body.front().overlap;
            body.insert(body.begin() + place.index, std::move(wait));
        }
    }

private:
    /// The step before which a segment's script is played: when all its requests are known.
    struct Ending {
        StepPlace place;
        const Portion* portion = nullptr;
        bool is_order_point = false;
    };

    /// The steps of an instruction's line that pass a test, if they have not moved to another loop.
    template <class Test>
    std::vector<StepPlace> steps_for(const sass::Instruction& one, const Portion& portion,
                                     Test test) const {
        const auto found = steps_.find(one.ptx_line);
        std::vector<StepPlace> places = found == steps_.end() ? decltype(places){} : found->second;
        std::erase_if(places, [&](StepPlace place) {
            return !test(step_at(graph_, place)) ||
                   innermost_loop(graph_, place.block) != portion.loop;
        });
        return places;
    }

    Ending ending_of(const Segment& segment) const {
        const Portion* last = &*std::ranges::max_element(
            segment.portions, {}, [](const Portion& portion) { return portion.code.size(); });
        std::uint32_t block = last->owner;
        for (const Portion& portion : segment.portions) {
            if (portion.code.back() == &segment.code.back() &&
                segment.code.back().unit == sass::Unit::order) {
                const auto places = steps_for(segment.code.back(), portion, is_order_point);
                if (!places.empty()) return {places[0], &portion, true};
            }
            for (const sass::Instruction* one : portion.code) {
                if (one->unit != sass::Unit::far_memory) continue;
                for (const StepPlace place : steps_for(*one, portion, is_far_access)) {
                    if (place.block <= block) continue;
                    block = place.block;
                    last = &portion;
                }
            }
        }
        block = first_sure_block(last->owner, block);
        const std::vector<Step>& body = graph_.blocks[block].body;
        const bool has_barrier = !body.empty() && body.back().kind == Kind::barrier;
        return {{block, static_cast<std::uint32_t>(body.size() - (has_barrier ? 1 : 0))}, last};
    }

    /// The first from `wanted` on that no jump since `from` passes over.
    std::uint32_t first_sure_block(std::uint32_t from, std::uint32_t wanted) const {
        std::uint32_t sure = wanted;
        for (std::uint32_t block = from; block < sure; ++block) {
            for (const std::uint32_t next : graph_.blocks[block].successors())
                sure = std::max(sure, next);
        }
        return innermost_loop(graph_, sure) == innermost_loop(graph_, wanted) ? sure : wanted;
    }

    /// The place of the last barrier or fence before `end`.
    StepPlace unordered_from(StepPlace end) const {
        const auto after = std::ranges::lower_bound(order_points_, end);
        return after == order_points_.begin() ? StepPlace{} : after[-1];
    }

    /// The access that an instruction makes, if its request is known by the time of `ending`.
    Step* access_for(const sass::Instruction& one, const Segment& segment, StepPlace ending) {
        const Portion& portion = *std::ranges::find_if(segment.portions, [&](const Portion& any) {
            return std::ranges::binary_search(any.code, &one);
        });
        const std::vector<StepPlace> places = steps_for(one, portion, is_far_access);
        if (places.empty()) return nullptr;
        const StepPlace place = places[seen_[one.ptx_line]++ % places.size()];
        Step& access = step_at(graph_, place);
        const bool is_free = access.script == nowhere || access.script == scripts_.size();
        if (is_free && place < ending && place >= unordered_from(ending)) return &access;
        // It has been moved past a barrier. It goes where the PTX has it, and is still waited for.
        if (access.scoreboard == unawaited_scoreboard)
            access.scoreboard = one.scoreboard.value_or(unawaited_scoreboard);
        return nullptr;
    }

    /// `pending` has the scoreboards that may be counting loads from far memory.
    std::vector<Beat> beats_of(const std::vector<const sass::Instruction*>& code,
                               const Segment& segment, StepPlace ending, std::uint8_t pending) {
        std::vector<Beat> beats(1);
        std::array<float, sass::scoreboard_count> ready{};
        float now = 0;
        float timed = 0;
        const auto end_beat = [&](std::uint8_t awaited) {
            beats.back().cycles = now - std::exchange(timed, now);
            beats.back().awaited = awaited;
        };
        for (const sass::Instruction* one : code) {
            for (unsigned board = 0; board < ready.size(); ++board) {
                if ((one->awaited >> board & 1) != 0) now = std::max(now, ready[board]);
            }
            if (const std::uint8_t due = one->awaited & pending; due != 0) {
                end_beat(due);
                beats.emplace_back();
                pending &= ~due;
            }
            Step* access =
                one->unit == sass::Unit::far_memory ? access_for(*one, segment, ending) : nullptr;
            if (access != nullptr) {
                end_beat(0);
                access->script = scripts_.size();
                access->beats.push_back(beats.size());
                beats.push_back({.scoreboard = one->scoreboard.value_or(unawaited_scoreboard)});
            } else if (one->scoreboard) {
                ready[*one->scoreboard] = now + near_latency(one->unit);
            }
            if (one->unit == sass::Unit::far_memory && one->scoreboard)
                pending |= 1U << *one->scoreboard;
            now += std::max<float>(1, one->stall) +
                   (one->unit == sass::Unit::branch ? branch_cycles : 0);
        }
        end_beat(0);
        return beats;
    }

    /// A warp counts the turns of one loop at a time, so only innermost loops are counted.
    void count_turns(const Portion& portion, const Segment& segment) {
        if (portion.copies == 1) return;
        const Loop& loop = graph_.loops[portion.loop];
        Step& jump = graph_.blocks[loop.last].jump;
        const bool is_innermost = std::ranges::none_of(graph_.loops, [&](const Loop& other) {
            return &other != &loop && loop.contains(other.first);
        });
        if (!is_innermost || jump.overlap > 1) return;
        jump.overlap = std::min<unsigned>(portion.copies, std::numeric_limits<std::uint8_t>::max());
        for (std::uint32_t block = loop.first; block <= loop.last; ++block) {
            for (Step& inside : graph_.blocks[block].body) inside.overlap = jump.overlap;
        }
        jump.is_unrolled_whole = portion.loop != segment.loop;
    }

    FlowGraph& graph_;
    const StepsByLine& steps_;
    std::vector<Script>& scripts_;
    std::vector<StepPlace> order_points_;
    std::multimap<StepPlace, std::uint32_t, std::greater<>> cues_;  ///< The last place first.
    std::map<int, std::size_t> seen_;  ///< The current segment's accesses, by line.
};

/// For each segment, the scoreboards that may be counting loads from far memory when it starts.
std::vector<std::uint8_t> pending_loads(const std::vector<Segment>& segments) {
    const auto loaded_in = [](const Segment& segment, std::uint8_t pending) {
        for (const sass::Instruction& one : segment.code) {
            if (!one.scoreboard) continue;
            const unsigned board = 1U << *one.scoreboard;
            pending = one.unit == sass::Unit::far_memory ? pending | board : pending & ~board;
        }
        return pending;
    };
    std::map<std::uint32_t, std::uint8_t> in_loop;
    for (const Segment& segment : segments) in_loop[segment.loop] |= loaded_in(segment, 0);
    std::vector<std::uint8_t> found;
    std::uint8_t pending = 0;
    for (const Segment& segment : segments) {
        if (segment.loop != nowhere) pending |= in_loop[segment.loop];
        found.push_back(pending);
        pending = loaded_in(segment, pending);
    }
    return found;
}

}  // namespace

std::vector<Script> write_scripts(FlowGraph& graph, const StepsByLine& steps,
                                  const std::vector<Segment>& segments) {
    graph.for_each_step([](Step& step) { step.scoreboard = unawaited_scoreboard; });
    std::vector<Script> scripts;
    ScriptWriter writer(graph, steps, scripts);
    const std::vector<std::uint8_t> pending = pending_loads(segments);
    for (std::size_t k = 0; k < segments.size(); ++k) writer.add(segments[k], pending[k]);
    writer.insert_cues();
    return scripts;
}

}  // namespace warpcost
