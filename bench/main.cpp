// How fast the simulator is. `warpcost-bench [PART…]` runs the named parts, or all of them.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <filesystem>

#include "arch/catalogue.hpp"
#include "base/system/parallel.hpp"
#include "bench/floor.hpp"
#include "sim/advice/advice.hpp"
#include "sim/input/input.hpp"
#include "sim/report/result.hpp"
#include "sim/timing/estimate.hpp"

namespace warpcost::bench {
namespace {

constexpr Count copy_blocks = 131072;
constexpr Count copy_block = 256;

std::filesystem::path corpus() {
    return std::filesystem::path(WARPCOST_SOURCE_DIR) / "validate/cases/corpus";
}

const Card& h100() {
    static const Card card = find_card("h100");
    return card;
}

Launch copy_launch(Count stride, Count blocks = copy_blocks) {
    const Input input{.kind = Input::Kind::formula,
                      .value = "out[i*s] = in[i*s]",
                      .grid = std::to_string(blocks),
                      .block = std::to_string(copy_block),
                      .arguments = {fmt::format("s={}", stride)}};
    return plan_launches(input).at(0).prepare(h100());
}

Launch corpus_launch(const std::string& file, const std::string& name) {
    return plan_launches({.value = (corpus() / file).string(), .cases = {name}})
        .at(0)
        .prepare(h100());
}

/// The best of a few runs, since other work on the machine can only add time.
template <class Work>
double seconds_for(Work work, int runs = 3) {
    double best = INFINITY;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        work();
        best = std::min(
            best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

/// Runs `work` in a process of its own, and ends the line with that one's peak memory.
template <class Work>
void print_with_peak_memory(Work work) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        work();
        std::fflush(stdout);
        _exit(0);
    }
    rusage usage{};
    wait4(child, nullptr, 0, &usage);
    fmt::print("{:>8} MB\n", usage.ru_maxrss / 1000);
}

void print_exact_speed(const std::string& name, const Launch& launch,
                       std::optional<Count> floor_stride = {}) {
    print_with_peak_memory([&] {
        Totals totals;
        const double one = seconds_for([&] { totals = simulate(launch, h100(), {.exact = true}); });
        const double two =
            seconds_for([&] { simulate(launch, h100(), {.exact = true, .threads = 2}); });
        Count sectors = 0;
        for (const SiteTotals& site : totals.sites) sectors += site.cost.sectors;
        std::string floor;
        if (floor_stride) {
            const double bare = seconds_for([&] {
                if (simulate_floor(copy_blocks * copy_block, *floor_stride) == 0)
                    fail("the floor missed nothing");
            });
            floor = fmt::format("{:.3f} s, {:.2f}x", bare, one / bare);
        }
        fmt::print("{:<18}{:>8.3f} s{:>10.0f}{:>11.0f}{:>17}{:>11.2f}x", name, one,
                   1e-6 * static_cast<double>(totals.ptx_warp_instructions) / one,
                   1e-6 * static_cast<double>(sectors) / one, floor, one / two);
    });
}

void exact() {
    fmt::print("{:<18}{:>10}{:>10}{:>11}{:>17}{:>12}{:>11}\n", "--exact", "one core", "M instr/s",
               "M sector/s", "floor", "two threads", "peak");
    for (const Count stride : {1, 8, 32})
        print_exact_speed(fmt::format("copy, stride {}", stride), copy_launch(stride), stride);
    print_exact_speed("gather", corpus_launch("irregular.yaml", "gather_64mb"));
    print_exact_speed("tiled product", corpus_launch("reuse.yaml", "matmul_tiled"));
    print_exact_speed("reduction", corpus_launch("reuse.yaml", "normalise_4096"));
    print_exact_speed("divergent loop", corpus_launch("irregular.yaml", "ragged_sum"));
}

void scaling() {
    fmt::print("\nsampled, two threads\n");
    for (const Count stride : {1, 32}) {
        for (const Count times : {1, 1000}) {
            const Launch launch = copy_launch(stride, copy_blocks * times);
            print_with_peak_memory([&] {
                fmt::print("copy, stride {:<3}x {:<6}{:>8.3f} s", stride, times,
                           seconds_for([&] { simulate(launch, h100(), {.threads = 2}); }));
            });
        }
    }
}

/// Every value of every block, as `run` computes them.
void execution() {
    Launch launch = corpus_launch("reuse.yaml", "matmul_tiled");
    std::vector<std::vector<std::byte>> memory;
    for (Buffer& buffer : launch.buffers) {
        initial_contents(buffer, 0, memory.emplace_back(buffer.size.value));
        buffer.contents = HostMemory{memory.back().data()};
    }
    Count instructions = 0;
    const double time =
        seconds_for([&] { instructions = execute(launch, {.threads = 2}).ptx_warp_instructions; });
    fmt::print("\ntiled product, all values, two threads: {:.0f} M instr/s\n",
               1e-6 * static_cast<double>(instructions) / time);
}

void whole_corpus() {
    std::vector<std::pair<double, std::string>> times;
    std::vector<std::pair<double, std::string>> errors;
    double total_error = 0;
    for (const auto& file : std::filesystem::directory_iterator(corpus())) {
        if (file.path().extension() != ".yaml") continue;
        for (const PlannedLaunch& planned : plan_launches({.value = file.path().string()})) {
            const Launch launch = planned.prepare(h100());
            const SimulationOptions sampled{.threads = available_threads()};
            Result result;
            times.emplace_back(
                seconds_for([&] { result = predict(planned.prepare(h100()), h100(), sampled); }, 1),
                planned.name);
            const Seconds exact_time =
                estimate_time(
                    simulate(launch, h100(), {.exact = true, .threads = sampled.threads}).demand,
                    h100())
                    .time;
            total_error +=
                errors
                    .emplace_back(
                        std::abs(result.timing.value_or(PredictedTime{}).time / exact_time - 1),
                        planned.name)
                    .first;
        }
    }
    std::ranges::sort(times);
    std::ranges::sort(errors);
    fmt::print("\n{} corpus cases, sampled, with advice: median {:.2f} s, slowest {:.2f} s ({})\n",
               times.size(), times[times.size() / 2].first, times.back().first,
               times.back().second);
    fmt::print("sampled against exact time: mean {:.2f}%, worst {:.2f}% ({})\n",
               100 * total_error / static_cast<double>(errors.size()), 100 * errors.back().first,
               errors.back().second);
}

}  // namespace
}  // namespace warpcost::bench

int main(int argc, char** argv) try {
    using namespace warpcost::bench;
    using Part = std::pair<std::string, void (*)()>;
    const std::vector<Part> parts{
        {"exact", exact}, {"scaling", scaling}, {"execution", execution}, {"corpus", whole_corpus}};
    const std::vector<std::string> wanted(argv + 1, argv + argc);
    for (const std::string& name : wanted) {
        if (std::ranges::count(parts, name, &Part::first) == 0)
            warpcost::fail("the parts are exact, scaling, execution and corpus");
    }
    for (const auto& [name, run] : parts) {
        if (wanted.empty() || std::ranges::count(wanted, name) > 0) run();
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
