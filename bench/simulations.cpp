// The parts that call the simulator.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "analysis/result/result.hpp"
#include "arch/catalogue.hpp"
#include "base/error.hpp"
#include "base/text/text.hpp"
#include "base/threads/parallel.hpp"
#include "bench/floor.hpp"
#include "bench/parts.hpp"
#include "sim/exec/execute.hpp"

namespace warpcost::bench {
namespace {

constexpr Count copy_blocks = 131072;
constexpr Count copy_block = 256;

const arch::Card& h100() {
    static const arch::Card card = arch::find_card("h100");
    return card;
}

sim::Launch copy_launch(Count stride, Count blocks = copy_blocks) {
    const Input input{.kind = Input::Kind::formula,
                      .value = "out[i*s] = in[i*s]",
                      .grid = std::to_string(blocks),
                      .block = std::to_string(copy_block),
                      .arguments = {fmt::format("s={}", stride)}};
    return frontend::plan_launches(input).at(0).prepare(h100());
}

sim::Launch corpus_launch(const std::string& file, const std::string& name) {
    return frontend::plan_launches(
               {.value = in_project("validate/cases/corpus/" + file), .cases = {name}})
        .at(0)
        .prepare(h100());
}

void run_floor(Count stride) {
    if (simulate_floor(copy_blocks * copy_block, stride) == 0) fail("the floor missed nothing");
}

void print_exact_speed(const std::string& name, const sim::Launch& launch, int rounds,
                       std::optional<Count> floor_stride = {}) {
    const long memory = peak_memory_of([&] {
        sim::Totals totals;
        double one = INFINITY;
        double two = INFINITY;
        double bare = INFINITY;
        double serial = INFINITY;
        const auto time_once = [](double& best, const std::function<void()>& work) {
            const double took = best_of(1, work).wall;
            best = std::min(best, took);
            return took;
        };
        // In turns, so that a slow spell of the machine weighs on all alike.
        for (int round = 0; round < rounds; ++round) {
            time_once(one, [&] { totals = sim::simulate(launch, h100(), {.exact = true}); });
            const auto before = ThreadPool::time_in_rounds();
            const double took = time_once(
                two, [&] { sim::simulate(launch, h100(), {.exact = true, .threads = 2}); });
            serial = std::min(serial, took - (ThreadPool::time_in_rounds() - before).count());
            if (floor_stride) time_once(bare, [&] { run_floor(*floor_stride); });
        }
        Count sectors = 0;
        for (const sim::SiteTotals& site : totals.sites) sectors += site.cost.sectors;
        const std::string floor =
            floor_stride ? fmt::format("{:.3f} s, {:.2f}x", bare, one / bare) : "";
        fmt::print("  {:<16}{:>8.3f} s{:>10.0f}{:>11.0f}{:>17}{:>11.2f}x{:>7.0f}%", name, one,
                   1e-6 * static_cast<double>(totals.ptx_warp_instructions) / one,
                   1e-6 * static_cast<double>(sectors) / one, floor, one / two, 100 * serial / one);
    });
    fmt::print("{:>8} MB\n", memory);
}

/// Also gives the warp instructions, in millions.
std::pair<Took, double> execute_whole(sim::Launch launch, int rounds) {
    std::vector<std::vector<std::byte>> memory;
    for (sim::Buffer& buffer : launch.buffers) {
        sim::initial_contents(buffer, 0, memory.emplace_back(buffer.size.value));
        buffer.contents = sim::HostMemory{memory.back().data()};
    }
    Count instructions = 0;
    const Took took = best_of(
        rounds, [&] { instructions = sim::execute(launch, {.threads = 2}).ptx_warp_instructions; });
    return {took, 1e-6 * static_cast<double>(instructions)};
}

/// In %.
double error_in(Count CacheTraffic::*count, const sim::Totals& sampled, const sim::Totals& exact) {
    const auto sum = [&](const sim::Totals& totals) {
        double all = 0;
        for (const sim::SiteTotals& site : totals.sites)
            all += static_cast<double>(site.traffic.*count);
        return all;
    };
    return 100 * std::abs(sum(sampled) - sum(exact)) / std::max(1.0, sum(exact));
}

void print_errors(std::string_view quantity, Ranking& errors, std::string_view aim = {}) {
    double sum = 0;
    for (const auto& [error, name] : errors) sum += error;
    print_row(quantity, fmt::format("{:.2f}% on average", sum / static_cast<double>(errors.size())),
              aim);
    print_row("  the worst, in %", highest_of(errors));
}

}  // namespace

void time_floor(const Choices& choices) {
    for (const Count stride : {1, 8, 32})
        print_row(fmt::format("copy, stride {}", stride),
                  text_of(best_of(choices.rounds, [&] { run_floor(stride); })));
}

void time_exact(const Choices& choices) {
    constexpr std::string_view heading = "  {:<16}{:>10}{:>10}{:>11}{:>17}{:>12}{:>8}{:>11}\n";
    fmt::print(heading, "", "one core", "M instr/s", "M sector/s", "floor", "two threads", "serial",
               "peak");
    for (const Count stride : {1, 8, 32})
        print_exact_speed(fmt::format("copy, stride {}", stride), copy_launch(stride),
                          choices.rounds, stride);
    print_exact_speed("gather", corpus_launch("irregular.yaml", "gather_64mb"), choices.rounds);
    print_exact_speed("tiled product", corpus_launch("reuse.yaml", "matmul_tiled"), choices.rounds);
    print_exact_speed("reduction", corpus_launch("reuse.yaml", "normalise_4096"), choices.rounds);
    print_exact_speed("divergent loop", corpus_launch("irregular.yaml", "ragged_sum"),
                      choices.rounds);
    fmt::print(heading, "aim", "", "", "", "2x", "1.8x", "10%", "");
}

void time_scaling(const Choices& choices) {
    for (const Count stride : {1, 8}) {
        for (const Count times : {1, 1000}) {
            const sim::Launch launch = copy_launch(stride, copy_blocks / stride * times);
            const auto simulate = [&] { sim::simulate(launch, h100(), {.threads = 2}); };
            const long memory = peak_memory_of([&] {
                fmt::print("  {:<44}{}", fmt::format("copy, stride {}, x {}", stride, times),
                           text_of(best_of(choices.rounds, simulate)));
            });
            fmt::print(", {} MB\n", memory);
        }
    }
}

void time_execution(const Choices& choices) {
    const auto [tiled, millions] =
        execute_whole(corpus_launch("reuse.yaml", "matmul_tiled"), choices.rounds);
    print_row("a tiled product",
              fmt::format("{:.0f} M warp instructions/s ({:.0f} M a CPU-s)", millions / tiled.wall,
                          millions / tiled.processor),
              "300 M");

    const Input product{
        .value = in_project("bench/program.cu"),
        .kernel = "product",
        .grid = "16,16",
        .block = "128",
        .arguments = {"n=1024", "a={count: 1048576}", "b={count: 1048576}", "c={count: 1048576}"}};
    print_row("a 1024^3 half-precision tensor product",
              text_of(execute_whole(frontend::plan_launches(product).at(0).prepare(h100()),
                                    choices.rounds)
                          .first),
              "1 s");
}

void check_sampling(const Choices& choices) {
    const std::vector<frontend::PlannedLaunch> cases = frontier_cases(choices);
    Ranking errors;
    Ranking l2_errors;
    Ranking dram_errors;
    std::vector<std::string> outside;
    for (const frontend::PlannedLaunch& each : cases) {
        const sim::Launch launch = each.prepare(h100());
        const sim::SimulationOptions options{.threads = 2};
        const sim::Totals sampled = sim::simulate(launch, h100(), options);
        if (sampled.machine_instructions > choices.most_instructions) continue;
        const auto predicted =
            analysis::summarise(sampled, launch, h100(), options, {.advice = false}).timing;
        if (!predicted) continue;
        const sim::Totals whole =
            sampled.exact ? sampled : sim::simulate(launch, h100(), {.exact = true, .threads = 2});
        const Seconds exact = whole.timing.time;
        l2_errors.emplace_back(error_in(&CacheTraffic::l2_read_sectors, sampled, whole), each.name);
        dram_errors.emplace_back(error_in(&CacheTraffic::dram_read_bytes, sampled, whole),
                                 each.name);
        errors.emplace_back(100 * std::abs(sampled.timing.time / exact - 1), each.name);
        if (exact < predicted->range.at(0) || exact > predicted->range.at(1))
            outside.push_back(each.name);
    }
    if (errors.empty()) fail("each of these cases has too many instructions");
    print_errors(fmt::format("time, in {} of the {} cases", errors.size(), cases.size()), errors,
                 "1.5%");
    print_errors("sectors read from L2", l2_errors);
    print_errors("bytes read from DRAM", dram_errors);
    print_row("outside the sampled answer's range", outside.empty() ? "none" : join(outside, ", "),
              "none");
}

}  // namespace warpcost::bench
