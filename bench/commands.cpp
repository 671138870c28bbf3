// The parts that start the program, as a user would.

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/system/yaml_file.hpp"
#include "base/text/text.hpp"
#include "bench/parts.hpp"
#include "frontend/case_file.hpp"
#include "frontend/compiler/toolkit.hpp"

namespace warpcost::bench {
namespace {

using Words = std::vector<std::string>;

std::string output_of(const Process& process) {
    const ProcessResult result = run_process(process);
    if (result.status != 0) fail("{} failed:\n{}", join(process.command, " "), result.errors);
    return result.output;
}

Process command(const std::string& verb, Words words) {
    words.insert(words.begin(), {WARPCOST_EXECUTABLE, verb, "--threads", "2"});
    return {.command = words};
}

std::string output_with_nothing_cached(Process process) {
    const TemporaryFolder cache;
    process.environment["WARPCOST_CACHE"] = cache.path();
    return output_of(process);
}

/// An earlier run fills the cache.
Took time_when_cached(const Process& process, int rounds) {
    output_of(process);
    return best_of(rounds, [&] { output_of(process); });
}

/// The macros of the cases, as a sheet for a sweep.
std::string points_of(const std::vector<frontend::Case>& cases) {
    std::vector<std::string> rows(1);
    for (const frontend::Case& each : cases) {
        Words names;
        Words values;
        for (const std::string& macro : each.compiler.defines) {
            names.emplace_back(split(macro, '=').front());
            values.emplace_back(split(macro, '=').back());
        }
        rows.front() = join(names, ",");
        rows.push_back(join(values, ","));
    }
    return join(rows, "\n");
}

}  // namespace

void time_frontier(const Choices& choices) {
    const std::vector<frontend::PlannedLaunch> cases = frontier_cases(choices);
    const auto command_for = [](const frontend::PlannedLaunch& each) {
        return command("predict", {each.file, "--case", each.name});
    };
    // Apart from the rest, so that the compiler's memory does not count.
    for (const frontend::PlannedLaunch& each : cases) output_of(command_for(each));
    const long memory = peak_memory_of([&] {
        Ranking times;
        Ranking advice;
        for (const frontend::PlannedLaunch& each : cases) {
            Process process = command_for(each);
            const auto wall = [&] {
                return best_of(choices.rounds, [&] { output_of(process); }).wall;
            };
            const double whole = wall();
            process.command.emplace_back("--no-advice");
            times.emplace_back(whole, each.name);
            advice.emplace_back(whole / wall(), each.name);
        }
        print_row("the slowest, in s", highest_of(times), "2 s");
        print_row(fmt::format("the median of {} cases", times.size()),
                  fmt::format("{:.2f} s", times[times.size() / 2].first), "0.4 s");
        print_row("with advice against without, the highest", highest_of(advice), "2x");
        const auto doubled =
            std::ranges::count_if(advice, [](const auto& each) { return each.first > 2; });
        print_row("  the median; the cases above 2x",
                  fmt::format("{:.2f}x; {}", advice[advice.size() / 2].first, doubled));
    });
    print_row("peak memory", fmt::format("{} MB", memory), "500 MB");
}

void time_first_answer(const Choices& choices) {
    const Process transpose =
        command("predict", {in_project("examples/transpose.cu"), "--kernel", "naive", "--grid", "1",
                            "--block", "32,8", "--arg", "n=32"});
    const Took first = best_of(choices.rounds, [&] {
        if (!contains(output_with_nothing_cached(transpose), "SASS"))
            fail("the answer is not from machine code");
    });
    print_row("transpose.cu on one block, nothing cached", text_of(first), "0.8 s");
    print_row("the same again", text_of(time_when_cached(transpose, choices.rounds)));
    const Process formula = command("predict", {"-e", "a[i]", "--grid", "1", "--block", "32"});
    print_row("a formula on one warp", text_of(time_when_cached(formula, choices.rounds)));
}

void time_sweep(const Choices& /*choices*/) {
    const std::vector<frontend::Case> cases =
        frontend::read_cases(yaml::load(in_project("validate/cases/frontier/sgemm.yaml")));
    const TemporaryFolder folder;
    write_file(folder.path() / "points.csv", points_of(cases));
    const Process sweep =
        command("sweep", {cases.front().source, "--kernel", "sgemm", "--points",
                          folder.path() / "points.csv", "--grid", "2048/BN,2048/BM", "--block",
                          "BM*BN/(TM*TN)", "--arg", "n=2048"});
    print_row(fmt::format("{} SGEMM configurations, nothing cached", cases.size()),
              text_of(best_of(1, [&] { output_with_nothing_cached(sweep); })), "30 s");
}

void time_run(const Choices& choices) {
    const TemporaryFolder folder;
    const std::string program = folder.path() / "program";
    output_of({.command = {frontend::require_nvcc(), "-cudart", "shared", "-arch=sm_90",
                           "-lineinfo", "-O2", in_project("bench/program.cu"), "-o", program}});
    const auto time_of = [&](const std::string& kind, int count) {
        return time_when_cached(command("run", {program, "--", kind, std::to_string(count)}),
                                choices.rounds);
    };
    print_row("that tensor product, with cost and advice", text_of(time_of("product", 1024)),
              "1 s");

    const auto each_of = [&](const std::string& kind, int count) {
        const Took few = time_of(kind, 2);
        const Took many = time_of(kind, 2 + count);
        return fmt::format("{:.3f} ms ({:.3f} CPU-ms)", 1e3 * (many.wall - few.wall) / count,
                           1e3 * (many.processor - few.processor) / count);
    };
    print_row("an empty launch, with a new argument", each_of("empty", 2000), "0.1 ms");
    print_row("a launch that stores a new value", each_of("value", 2000));
    print_row("a launch that stores to a new address", each_of("index", 200));
}

}  // namespace warpcost::bench
