// A warp issues in order, and stalls only when it needs a value. ptxas therefore starts as
// many loads as it can before the first use of any. Here each instruction gets a *round*: the
// number of round trips to memory that must end before it. A round's loads go first, and share a
// scoreboard.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sim/ir/traits.hpp"
#include "sim/schedule/dependences.hpp"
#include "sim/schedule/schedule.hpp"
#include "sim/schedule/tensor_memory.hpp"

namespace warpcost::sim {
namespace {

using Scoreboards = std::uint64_t;

// Cycles on Volta and later, by Pipe, as microbenchmarks show them; a card scales them.
constexpr std::array<float, pipe_count> result_latency{5, 4, 6, 8, 18, 24, 24, 5};
constexpr std::array<float, pipe_count> issue_interval{1.5, 1.2, 2, 2, 4, 2, 16, 1.5};
constexpr float access_interval = 3;
constexpr float shared_latency = 24;
constexpr float branch_latency = 12;

/// Registers that a kernel needs for other things than loads in flight.
constexpr unsigned working_registers = 10;

bool goes_far(const Instruction& instruction) {
    const Space space = instruction.memory.space;
    return instruction.action() == Action::access && !instruction.outputs.empty() &&
           !instruction.memory.is_hidden && !instruction.memory.is_asynchronous &&
           space != Space::shared && space != Space::constant && space != Space::parameter;
}

/// A move that ptxas removes, so that it does not wait for its input.
bool only_renames(const Instruction& instruction) {
    return instruction.action() == Action::compute && machine_instructions(instruction) == 0 &&
           (instruction.op_class == OpClass::copy || instruction.op_class == OpClass::shift_right ||
            instruction.op_class == OpClass::pack || instruction.op_class == OpClass::high ||
            instruction.op_class == OpClass::other);
}

/// A guarded load also holds its address and its predicate, of which there are few.
unsigned registers_filled(const Instruction& load) {
    return (load.memory.width() + 3) / 4 + (load.guard ? 2 : 0);
}

float latency_of(const Instruction& instruction) {
    if (machine_instructions(instruction) == 0 || goes_far(instruction) ||
        instruction.memory.is_asynchronous)
        return 0;
    if (instruction.action() == Action::access && !is_operand_fetch(instruction) &&
        !instruction.memory.is_hidden)
        return shared_latency;
    float slowest = 0;
    for (std::size_t pipe = 0; pipe < pipe_count; ++pipe) {
        if (instruction.cost.instructions[pipe] > 0)
            slowest = std::max(slowest, result_latency[pipe]);
    }
    return slowest + std::max(0.0F, instruction.cost.depth - 1) * result_latency[0];
}

float interval_of(const Instruction& instruction) {
    const auto& counts = instruction.cost.instructions;
    const float computing =
        std::inner_product(counts.begin(), counts.end(), issue_interval.begin(), 0.0F);
    return std::max(computing, cycles_of_move(instruction)) +
           (machine_instructions(instruction) - std::reduce(counts.begin(), counts.end())) *
               access_interval;
}

class Scheduler {
public:
    Scheduler(FlowGraph& graph, const Origins& origins, unsigned registers, Schedule& schedule)
        : graph_(graph),
          schedule_(schedule),
          origins_(origins),
          sources_(graph.register_count),
          room_(std::max(registers, working_registers + 4) - working_registers) {}

    void run() {
        for (BasicBlock& block : graph_.blocks) gather_loads(block);
        until_stable(graph_,
                     [&](const Instruction& instruction) { return trace_sources(instruction); });
        const std::vector<Scoreboards> pending = pending_on_entry();
        for (std::uint32_t index = 0; index < graph_.blocks.size(); ++index) {
            add_waits(graph_.blocks[index], pending[index], unrolled_iterations(index));
        }
    }

private:
    /// The cycles that a lone warp needs since the instruction with the delay before.
    struct Delay {
        Schedule::Row* row;
        float cycles;
    };

    struct Place {
        unsigned round = 0;
        bool late = true;  ///< It leads to no load of its round.

        auto operator<=>(const Place&) const = default;
    };

    static void hurry_what_early_loads_need(
        std::vector<Place>& places, const std::vector<std::vector<Dependence>>& dependences) {
        for (std::size_t at = places.size(); at-- > 0;) {
            if (places[at].late) continue;
            for (const Dependence& before : dependences[at]) {
                if (places[before.on].round == places[at].round) places[before.on].late = false;
            }
        }
    }

    std::vector<Place> place_instructions(const BasicBlock& block) const {
        const auto dependences = find_dependences(block, origins_);
        const std::vector<Instruction>& body = block.body;
        std::vector<Place> places(body.size());
        std::vector<bool> in_flight(body.size());
        std::vector<unsigned> filled(2 * body.size() + 2);
        for (std::size_t at = 0; at < body.size(); ++at) {
            unsigned& round = places[at].round;
            for (const Dependence& before : dependences[at]) {
                const bool pending = before.uses_result && in_flight[before.on];
                round = std::max(
                    round, places[before.on].round + (pending && !only_renames(body[at]) ? 1 : 0));
                if (pending && only_renames(body[at])) in_flight[at] = true;
            }
            if (!goes_far(body[at])) continue;
            const unsigned earliest = round;
            while (filled[round] > 0 && filled[round] + registers_filled(body[at]) > room_) ++round;
            filled[round] += registers_filled(body[at]);
            in_flight[at] = true;
            places[at].late = round != earliest;  // It has to wait for registers to come free.
        }
        hurry_what_early_loads_need(places, dependences);
        if (!body.empty() && body.back().kind == Kind::barrier) places.back() = {~0U, true};
        return places;
    }

    void gather_loads(BasicBlock& block) {
        const std::vector<Place> places = place_instructions(block);
        std::vector<std::size_t> order(places.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(
            order, [&](std::size_t a, std::size_t b) { return places[a] < places[b]; });
        std::vector<Instruction> body;
        body.reserve(order.size());
        std::optional<Place> last_load;
        for (const std::size_t at : order) {
            Instruction& instruction = body.emplace_back(std::move(block.body[at]));
            if (!goes_far(instruction)) continue;
            if (last_load != places[at]) ++scoreboards_used_;
            last_load = places[at];
            schedule_[instruction].timing.scoreboard = scoreboards_used_ % most_scoreboards;
        }
        block.body = std::move(body);
    }

    Scoreboards started_by(const Instruction& instruction) const {
        return goes_far(instruction) ? Scoreboards{1} << schedule_.of(instruction).timing.scoreboard
                                     : 0;
    }

    Scoreboards read_by(const Instruction& instruction) const {
        Scoreboards read = 0;
        for_each_read(instruction, [&](Operand input) { read |= sources_[input.index]; });
        return read;
    }

    Scoreboards needed_by(const Instruction& instruction) const {
        return only_renames(instruction) ? 0 : read_by(instruction);
    }

    bool trace_sources(const Instruction& instruction) {
        const Scoreboards added =
            only_renames(instruction) ? read_by(instruction) : started_by(instruction);
        bool changed = false;
        for (const Operand output : instruction.outputs) {
            changed |= (added & ~sources_[output.index]) != 0;
            sources_[output.index] |= added;
        }
        return changed;
    }

    std::vector<Scoreboards> pending_on_entry() const {
        std::vector<Scoreboards> entry(graph_.blocks.size());
        for (bool changed = true; changed;) {
            changed = false;
            for (std::size_t index = 0; index < entry.size(); ++index) {
                const BasicBlock& block = graph_.blocks[index];
                Scoreboards pending = entry[index];
                for (const Instruction& instruction : block.body)
                    pending = (pending & ~needed_by(instruction)) | started_by(instruction);
                for (const std::uint32_t next : block.successors()) {
                    changed |= (pending & ~entry[next]) != 0;
                    entry[next] |= pending;
                }
            }
        }
        return entry;
    }

    /// ptxas unrolls a short loop with a constant instruction again, up to four times, and then
    /// starts the loads of all those iterations together if nothing that they need is in the way.
    unsigned unrolled_iterations(std::uint32_t index) const {
        constexpr float longest_unrolled = 48;
        const BasicBlock& block = graph_.blocks[index];
        if (block.jump.taken != index || !block.jump.guard || block.jump.forbids_unrolling ||
            !counts_by_constant(block))
            return 1;
        float length = 0;
        unsigned filled = 0;
        for (const Instruction& instruction : block.body) {
            length += machine_instructions(instruction);
            if (instruction.action() == Action::other) return 1;
            if (!goes_far(instruction)) continue;
            filled += registers_filled(instruction);
            const auto blocks_load = [&](const Instruction& write) {
                return keeps_memory_order(write) && may_alias(instruction, write, origins_);
            };
            if (is_carried(block, instruction) || std::ranges::any_of(block.body, blocks_load))
                return 1;
        }
        return filled == 0 || length > longest_unrolled ? 1 : std::clamp(room_ / filled, 1U, 4U);
    }

    static bool counts_by_constant(const BasicBlock& block) {
        const auto writer_of = [&](Operand value) -> const Instruction* {
            const auto found =
                std::ranges::find_if(block.body, [&](const Instruction& instruction) {
                    return std::ranges::count(instruction.outputs, value) > 0;
                });
            return found == block.body.end() ? nullptr : &*found;
        };
        const Instruction* test = writer_of(*block.jump.guard);
        if (test == nullptr || test->op_class != OpClass::compare) return false;
        const Instruction* counter = writer_of(test->inputs[0]);
        return counter != nullptr && counter->op_class == OpClass::add &&
               (counter->inputs[1].is_constant || counts_through(writer_of(counter->inputs[0])) ||
                counts_through(writer_of(counter->inputs[1])));
    }

    static bool counts_through(const Instruction* instruction) {
        return instruction != nullptr && instruction->op_class == OpClass::add &&
               instruction->inputs[1].is_constant;
    }

    /// Whether a load's value is read before it is issued: by the next iteration, as in a chase.
    bool is_carried(const BasicBlock& block, const Instruction& load) const {
        for (const Instruction* instruction = block.body.data(); instruction <= &load;
             ++instruction) {
            if ((needed_by(*instruction) & started_by(load)) != 0) return true;
        }
        return false;
    }

    /// Inserts the waits, and times the instructions between them: the code between two waits takes
    /// as long as its issue or its longest chain, since ptxas interleaves independent chains.
    void add_waits(BasicBlock& block, Scoreboards pending, unsigned overlap) {
        const auto dependences = find_dependences(block, origins_);
        std::vector<float> start(block.body.size() + 1);
        std::vector<float> latency(start.size());
        std::array<float, most_scoreboards> arrived{};
        float issued = 0;
        float now = 0;
        float timed = 0;
        std::vector<Instruction> body;
        std::vector<Delay> delays;
        const auto stamp = [&](Instruction& instruction) {
            delays.push_back({&schedule_[instruction], now - std::exchange(timed, now)});
        };
        for (std::size_t at = 0; at < start.size(); ++at) {
            Instruction& instruction = at < block.body.size() ? block.body[at] : block.jump;
            if (const Scoreboards due = needed_by(instruction) & pending; due != 0) {
                Instruction& wait = body.emplace_back(Instruction{.kind = Kind::wait});
                wait.immediate = due;
                schedule_[wait].timing.overlap = overlap;
                stamp(wait);
                pending &= ~due;
                issued = now;
                for (Scoreboards left = due; left != 0; left &= left - 1)
                    arrived[std::countr_zero(left)] = now;
            }
            for (Scoreboards read = needed_by(instruction); read != 0; read &= read - 1) {
                start[at] = std::max(start[at], arrived[std::countr_zero(read)]);
            }
            for (const Dependence& before : dependences[at]) {
                start[at] = std::max(
                    start[at], start[before.on] + (before.uses_result ? latency[before.on] : 0));
            }
            latency[at] = latency_of(instruction);
            issued += interval_of(instruction);
            now = std::max({now, issued, start[at]});
            pending |= started_by(instruction);
            if (instruction.action() == Action::jump && instruction.guard)
                now += branch_latency / static_cast<float>(overlap);
            if (is_timed(instruction) || instruction.action() == Action::jump) stamp(instruction);
            if (instruction.action() != Action::jump) body.push_back(std::move(instruction));
        }
        schedule_[block.jump].timing.overlap = overlap;
        block.body = std::move(body);
        add_runs(block, delays);
    }

    /// The block's instructions are shared out in proportion to the delays.
    void add_runs(BasicBlock& block, std::vector<Delay>& delays) {
        const InstructionRun all = schedule_[block.jump].counts.all;
        float cycles = 0;
        for (const Delay& delay : delays) cycles += delay.cycles;
        if (cycles == 0) cycles = delays.back().cycles = 1;
        for (const Delay& delay : delays) {
            const float share = delay.cycles / cycles;
            const auto pieces =
                static_cast<int>(std::ceil(share * all.instructions / InstructionRun::longest));
            for (int piece = 0; piece < pieces; ++piece) {
                const float part = share / static_cast<float>(pieces);
                InstructionRun run{.instructions = part * all.instructions,
                                   .memory_instructions = part * all.memory_instructions,
                                   .register_conflicts = part * all.register_conflicts,
                                   .alu_conflicts = part * all.alu_conflicts,
                                   .narrow_multiplies = part * all.narrow_multiplies,
                                   .wide_multiplies = part * all.wide_multiplies,
                                   .wide_addresses = part * all.wide_addresses,
                                   .loaded_registers = part * all.loaded_registers,
                                   .cycles = part * cycles};
                for (std::size_t pipe = 0; pipe < pipe_count; ++pipe)
                    run.by_pipe[pipe] = part * all.by_pipe[pipe];
                run.code_end = static_cast<std::uint32_t>(code_length_ += run.instructions);
                schedule_.add_run(run, delay.row->lead_in, block.jump);
            }
        }
        // The delays allow for the latency of shared memory, but not for its queue.
        std::vector<Event>& at_end = schedule_[block.jump].lead_in;
        const long shuffles = std::lround(all.by_pipe[static_cast<std::size_t>(Pipe::shuffle)]);
        if (shuffles > 0)
            at_end.push_back(
                {.kind = Event::Kind::shared, .detail = static_cast<std::uint16_t>(shuffles)});
        if (std::ranges::any_of(block.body, [](const Instruction& access) {
                return access.memory.space == Space::shared && !access.outputs.empty();
            }))
            at_end.push_back({Event::Kind::await_shared});
    }

    FlowGraph& graph_;
    Schedule& schedule_;
    const Origins& origins_;
    std::vector<Scoreboards> sources_;  ///< For each register, the loads that may fill it.
    unsigned room_;                     ///< Registers for loads in flight.
    unsigned scoreboards_used_ = 0;
    float code_length_ = 0;
};

}  // namespace

void estimate_schedule(FlowGraph& graph, const Origins& origins, unsigned registers,
                       Schedule& schedule) {
    Scheduler(graph, origins, registers, schedule).run();
}

}  // namespace warpcost::sim
