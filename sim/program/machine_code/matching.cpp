#include "sim/program/machine_code/matching.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "sim/program/step_traits.hpp"

namespace warpcost {
namespace {

using MachineCode = std::span<const sass::Instruction>;

/// Positions in the machine code, from `first` to just before `end`.
struct CodeRange {
    std::size_t first = 0;
    std::size_t end = 0;

    std::size_t size() const { return end - first; }
    bool contains(CodeRange other) const { return first <= other.first && other.end <= end; }
};

/// Without the routines and the padding that follow it.
MachineCode main_routine(MachineCode code) {
    std::size_t end = code.size();
    while (end > 0 && code[end - 1].unit != sass::Unit::branch &&
           code[end - 1].unit != sass::Unit::leave)
        --end;
    if (end > 0 && code[end - 1].target == static_cast<std::int64_t>(end - 1)) --end;
    for (std::size_t at = 0; at < end; ++at) {
        const auto target = static_cast<std::size_t>(code[at].target);
        const bool leads_out =
            code[at].unit == sass::Unit::call || code[at].unit == sass::Unit::detour;
        if (leads_out && target > at + 1) end = std::min(end, target);
    }
    return code.first(end);
}

std::vector<CodeRange> straight_ranges(MachineCode code) {
    std::set<std::size_t> ends{code.size()};
    for (std::size_t at = 0; at < code.size(); ++at) {
        const sass::Unit unit = code[at].unit;
        if (unit == sass::Unit::branch || unit == sass::Unit::call || unit == sass::Unit::leave ||
            unit == sass::Unit::order)
            ends.insert(at + 1);
        if (unit == sass::Unit::branch)
            ends.insert(std::min(code.size(), static_cast<std::size_t>(code[at].target)));
    }
    std::vector<CodeRange> ranges;
    for (const std::size_t end : ends) {
        if (end > 0) ranges.push_back({ranges.empty() ? 0 : ranges.back().end, end});
    }
    return ranges;
}

class Matcher {
public:
    Matcher(MachineCode code, const FlowGraph& graph, const StepsByLine& steps, int last_line)
        : code_(code),
          graph_(graph),
          steps_(steps),
          last_line_(last_line),
          machine_loops_(graph.loops.size()) {
        match_loops();
    }

    std::vector<Segment> segments() const {
        std::vector<Segment> found;
        for (const CodeRange range : usual_ranges()) {
            Segment segment = segment_of(range);
            // What a slow path splits is still one piece.
            if (!found.empty() && continues(found.back(), segment)) {
                join(found.back(), segment);
            } else if (!segment.portions.empty()) {
                found.push_back(std::move(segment));
            }
        }
        for (Segment& segment : found) {
            for (Portion& portion : segment.portions) portion.copies = copies_in(portion);
        }
        return found;
    }

private:
    MachineCode code_in(CodeRange range) const { return code_.subspan(range.first, range.size()); }

    /// Lines that no step has, such as a label's, go with the next one that does.
    std::uint32_t block_of(const sass::Instruction& instruction) const {
        const auto next = steps_.lower_bound(instruction.ptx_line);
        return (next == steps_.end() ? std::prev(next) : next)->second.front().block;
    }

    /// Of the machine's loops for one in the PTX, the longest does the most turns.
    void match_loops() {
        std::vector<CodeRange> loops;
        for (std::size_t at = 0; at < code_.size(); ++at) {
            const auto target = static_cast<std::size_t>(code_[at].target);
            if (code_[at].unit == sass::Unit::branch && target <= at)
                loops.push_back({target, at + 1});
        }
        std::ranges::stable_sort(loops, std::greater{}, &CodeRange::size);
        for (const CodeRange range : loops) {
            std::set<int> lines;
            for (const sass::Instruction& one : code_in(range)) lines.insert(one.ptx_line);
            const bool is_one_instruction = lines.size() < 3;  // Such as an atomic that retries.
            const std::uint32_t loop = innermost_loop(graph_, block_of(code_[range.end - 1]));
            if (loop == nowhere || is_one_instruction || is_spare(range)) continue;
            CodeRange& known = machine_loops_[loop];
            if (known.size() == 0) known = range;
            if (known.end <= range.first || range.end <= known.first) spare_loops_.push_back(range);
        }
    }

    bool is_spare(CodeRange range) const {
        return std::ranges::any_of(spare_loops_,
                                   [&](CodeRange spare) { return spare.contains(range); });
    }

    std::uint32_t loop_around(CodeRange range) const {
        std::uint32_t found = nowhere;
        for (std::uint32_t loop = 0; loop < machine_loops_.size(); ++loop) {
            if (machine_loops_[loop].contains(range) &&
                (found == nowhere || machine_loops_[loop].size() < machine_loops_[found].size()))
                found = loop;
        }
        return found;
    }

    /// Leaves out calls of slow paths, and what mostly repeats code that is in a deeper loop or
    /// comes earlier.
    std::vector<CodeRange> usual_ranges() const {
        constexpr std::size_t longest_call = 8;
        std::vector<CodeRange> ranges = straight_ranges(code_);
        std::ranges::stable_sort(ranges, {}, [&](CodeRange range) {
            const std::uint32_t loop = loop_around(range);
            return loop == nowhere ? code_.size() + 1 : machine_loops_[loop].size();
        });
        std::set<std::pair<int, sass::Unit>> seen;
        std::vector<CodeRange> usual;
        for (const CodeRange range : ranges) {
            const MachineCode code = code_in(range);
            const auto repeated = std::ranges::count_if(code, [&](const auto& one) {
                return seen.contains({one.ptx_line, one.unit});
            });
            if (is_spare(range) || 2 * static_cast<std::size_t>(repeated) > range.size() ||
                (code.back().unit == sass::Unit::call && range.size() <= longest_call))
                continue;
            for (const sass::Instruction& one : code) seen.insert({one.ptx_line, one.unit});
            usual.push_back(range);
        }
        std::ranges::sort(usual, {}, &CodeRange::first);
        return usual;
    }

    /// The block that stands for one whose instruction the assembler has moved into `range`.
    std::uint32_t home_in(CodeRange range, std::uint32_t around, std::uint32_t block) const {
        if (around != nowhere && !graph_.loops[around].contains(block))
            return graph_.loops[around].first;
        for (std::size_t loop = 0; loop < graph_.loops.size(); ++loop) {  // Outer ones are first.
            if (graph_.loops[loop].contains(block) && machine_loops_[loop].size() > 0 &&
                !machine_loops_[loop].contains(range))
                return entrance_of(graph_.loops[loop]);
        }
        return block;
    }

    std::uint32_t entrance_of(const Loop& loop) const {
        for (std::uint32_t block = loop.first; block-- > 0;) {
            const Step& jump = graph_.blocks[block].jump;
            if (jump.taken == loop.first || jump.otherwise == loop.first) return block;
        }
        return 0;
    }

    /// A guarded instruction, or one that was moved, says little about when the others run. An
    /// access that has no guard settles it, since the assembler never makes one on a guess.
    Segment segment_of(CodeRange range) const {
        constexpr double guarded_vote = 0.01;
        constexpr double moved_vote = 1e-4;
        constexpr double access_vote = 1e6;
        Segment segment{code_in(range), loop_around(range)};
        std::map<std::uint32_t, Portion> by_loop;
        std::map<std::uint32_t, double> votes;
        for (const sass::Instruction& one : segment.code) {
            if (!is_own(one.ptx_line)) continue;
            const std::uint32_t block = home_in(range, segment.loop, block_of(one));
            const bool is_access =
                one.unit == sass::Unit::far_memory || one.unit == sass::Unit::order;
            const bool is_jump = one.unit == sass::Unit::branch || one.unit == sass::Unit::leave;
            votes[block] += block != block_of(one)       ? moved_vote
                            : one.is_guarded && !is_jump ? guarded_vote
                            : is_access                  ? access_vote
                                                         : 1;
            by_loop[innermost_loop(graph_, block)].code.push_back(&one);
        }
        for (auto& [loop, portion] : by_loop) {
            portion.loop = loop;
            double most = 0;
            for (const auto& [block, vote] : votes) {
                if (innermost_loop(graph_, block) != loop || vote <= most) continue;
                most = vote;
                portion.owner = block;
            }
            segment.portions.push_back(std::move(portion));
        }
        return segment;
    }

    /// The assembler may have inlined a function. The first instruction has the kernel's own
    /// heading.
    bool is_own(int line) const { return code_[0].ptx_line <= line && line <= last_line_; }

    static bool continues(const Segment& before, const Segment& next) {
        return before.code.back().unit != sass::Unit::order && before.portions.size() == 1 &&
               next.portions.size() == 1 && before.portions[0].owner == next.portions[0].owner;
    }

    static void join(Segment& before, const Segment& next) {
        before.code = {before.code.data(), next.code.data() + next.code.size()};
        std::ranges::copy(next.portions[0].code, std::back_inserter(before.portions[0].code));
    }

    /// By how often an access is repeated; failing that, the median over the arithmetic.
    unsigned copies_in(const Portion& portion) const {
        if (portion.loop == nowhere) return 1;
        std::map<int, float> accesses;
        std::map<int, float> doubles;
        std::map<int, float> others;
        for (const sass::Instruction* one : portion.code) {
            ++(one->unit == sass::Unit::far_memory ? accesses : others)[one->ptx_line];
            if (one->unit == sass::Unit::fp64) ++doubles[one->ptx_line];
        }
        const std::vector<float> by_access = repeats(
            accesses, portion, [](const Step& step) { return is_far_access(step) ? 1.0F : 0.0F; });
        // Arithmetic on doubles comes with moves of its constants, so it is counted apart.
        std::vector<float> by_others = repeats(doubles, portion, [](const Step& step) {
            return step.cost.instructions[static_cast<std::size_t>(Pipe::fp64)];
        });
        if (by_others.empty()) {
            by_others = repeats(others, portion, [](const Step& step) {
                return is_plain(step) ? machine_instructions(step) : 0.0F;
            });
        }
        if (by_access.empty() && by_others.empty()) return 1;
        const float copies = by_access.empty() ? by_others[by_others.size() / 2] : by_access.back();
        return std::max(1U, static_cast<unsigned>(std::lround(copies)));
    }

    /// For each instruction, how many times as many its line has as one turn needs. Sorted.
    std::vector<float> repeats(const std::map<int, float>& counts, const Portion& portion,
                               float (*instructions_of)(const Step&)) const {
        std::vector<float> found;
        for (const auto& [line, count] : counts) {
            const auto places = steps_.find(line);
            if (places == steps_.end()) continue;
            float needed = 0;
            for (const StepPlace place : places->second) {
                const Step& step = step_at(graph_, place);
                if (innermost_loop(graph_, place.block) == portion.loop)
                    needed += instructions_of(step);
            }
            if (needed > 0)
                found.insert(found.end(), static_cast<std::size_t>(count), count / needed);
        }
        std::ranges::sort(found);
        return found;
    }

    /// Whether a step's machine instructions can be told from the PTX: integer work gets merged.
    static bool is_plain(const Step& step) {
        constexpr std::array merged{
            Algebra::copy,       Algebra::resize,         Algebra::add,   Algebra::subtract,
            Algebra::shift_left, Algebra::mask,           Algebra::logic, Algebra::compare,
            Algebra::float_sign, Algebra::launch_constant};
        return step.action == Action::compute && std::ranges::count(merged, step.algebra) == 0;
    }

    MachineCode code_;
    const FlowGraph& graph_;
    const StepsByLine& steps_;
    int last_line_;
    std::vector<CodeRange> machine_loops_;  ///< By PTX loop; empty where it is unrolled whole.
    std::vector<CodeRange> spare_loops_;
};

}  // namespace

bool is_far_access(const Step& step) {
    const Space space = step.memory.space;
    return step.action == Action::access && !step.memory.is_hidden && space != Space::shared &&
           space != Space::constant && space != Space::parameter && !step.memory.is_bulk();
}

bool is_order_point(const Step& step) {
    return step.action == Action::other && step.kind != Kind::effect && step.kind != Kind::fault &&
           (step.kind != Kind::fence ||
            step.immediate != static_cast<std::uint64_t>(FenceScope::warp));
}

std::uint32_t innermost_loop(const FlowGraph& graph, std::uint32_t block) {
    for (auto loop = static_cast<std::uint32_t>(graph.loops.size()); loop-- > 0;) {
        if (graph.loops[loop].contains(block)) return loop;
    }
    return nowhere;
}

std::vector<Segment> match_machine_code(const sass::Kernel& kernel, const FlowGraph& graph,
                                        const StepsByLine& steps, int last_line) {
    if (steps.empty()) return {};
    return Matcher(main_routine(kernel.code), graph, steps, last_line).segments();
}

}  // namespace warpcost
