#include <algorithm>
#include <utility>

#include "analysis/result/comparison.hpp"
#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "base/text/wording.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/commands/common/conclusion.hpp"
#include "cli/commands/variation.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/options/output_options.hpp"

namespace warpcost::cli {
namespace {

struct SweepPoint {
    Input input;
    std::vector<std::string> settings;  ///< NAME=VALUE.
};

std::vector<Variation> variations_of(const Arguments& arguments) {
    std::vector<Variation> variations;
    std::size_t points = 1;
    for (const std::string& text : arguments.values("vary")) {
        points *= variations.emplace_back(parse_variation(text)).values.size();
        if (points > most_sweep_points) {
            fail("a sweep has at most {} points; take steps, as in 0..4096:64 or 1..4096:x2",
                 most_sweep_points);
        }
    }
    if (variations.empty()) fail("say what to vary: --vary stride=1,2,4, or --vary offset=0..32");
    return variations;
}

/// A macro that is not yet defined would fail the trials of the other names, so a first round
/// takes every name in capitals for a macro.
void find_targets(std::vector<Variation>& variations, const Input& input, const Card& card) {
    for (Variation& variation : variations) {
        if (lower_case(variation.name) != variation.name)
            variation.target = Variation::Target::macro;
    }
    for (Variation& variation : variations) {
        Input trial = input;
        for (const Variation& other : variations) {
            if (&other < &variation ||
                (&other > &variation && other.target == Variation::Target::macro)) {
                trial = other.applied_to(trial, other.values.front());
            }
        }
        variation.target = target_of(variation, trial, card);
    }
}

/// Blocks of every shape should do the same work, so the grid follows the block.
Input with_threads_fixed(Input input, const Card& card) {
    if (input.grid || input.size) return input;
    const std::vector<PlannedLaunch> planned = plan_launches(input, card.cc);
    if (planned.size() != 1)
        fail("--vary block needs one launch; pick one with --kernel or --case, or give --size");
    const Launch launch = planned.front().prepare(card);
    if (!launch.sizes_guessed) {
        input.size = fmt::format("{},{},{}", Count{launch.grid.x} * launch.block.x,
                                 Count{launch.grid.y} * launch.block.y,
                                 Count{launch.grid.z} * launch.block.z);
    }
    return input;
}

std::vector<SweepPoint> points_of(Input input, std::vector<Variation> variations,
                                  const Card& card) {
    find_targets(variations, input, card);
    const auto block = std::ranges::find(variations, "block", &Variation::name);
    if (block != variations.end() && block->target == Variation::Target::launch_option) {
        input = with_threads_fixed(input, card);
    }
    std::vector<SweepPoint> points{{input}};
    for (const Variation& variation : variations) {
        for (const SweepPoint& point : std::exchange(points, {})) {
            for (const std::string& value : variation.values) {
                points.push_back({variation.applied_to(point.input, value), point.settings});
                points.back().settings.push_back(variation.name + '=' + value);
            }
        }
    }
    return points;
}

void warn_if_rounded_up(PlannedLaunch& planned, const std::string& size) {
    planned.prepare = [prepare = std::move(planned.prepare), size](const Card& card) {
        Launch launch = prepare(card);
        const Count asked = parse_dim3(size, "--size").volume();
        if (const Count threads = launch.grid.volume() * launch.block.volume(); threads > asked) {
            launch.warnings.push_back(
                {"size_rounded", fmt::format("whole blocks round {} threads up to {}",
                                             wording::grouped(asked), wording::grouped(threads))});
        }
        return launch;
    };
}

std::vector<PlannedLaunch> plan_sweep(std::span<const Input> inputs,
                                      const std::vector<Variation>& variations, const Card& card) {
    std::vector<PlannedLaunch> launches;
    for (const Input& input : inputs) {
        for (const SweepPoint& point : points_of(input, variations, card)) {
            std::vector<PlannedLaunch> planned = plan_inputs({&point.input, 1}, card);
            for (PlannedLaunch& launch : planned) {
                std::vector<std::string> parts = point.settings;
                if (planned.size() > 1) parts.insert(parts.begin(), launch.name);
                if (inputs.size() > 1)
                    parts.insert(parts.begin(), input.kernel.value_or(input.value));
                launch.name = join(parts, " ");
                if (point.input.size && point.input.block != input.block)
                    warn_if_rounded_up(launch, *point.input.size);
                launches.push_back(std::move(launch));
            }
        }
    }
    return launches;
}

void warn_of_idle_sweep(std::vector<Result>& results, const Arguments& arguments,
                        const std::string& swept) {
    if (results.size() < 2) return;
    const Result& first = results.front();
    const auto warn = [&](const std::string& warning) {
        for (Result& result : results) result.warnings.push_back({"idle_sweep", warning});
    };
    if (arguments.has("grid") && std::ranges::any_of(results, [&](const Result& result) {
            return !result.error && result.launch.block.volume() != first.launch.block.volume() &&
                   result.launch.grid == first.launch.grid;
        })) {
        warn(
            "the grid is fixed, so larger blocks do more work; give --size in place of --grid to "
            "compare like with like");
    }
    if (lower_case(swept) != swept && std::ranges::all_of(results, [&](const Result& result) {
            return result.counters == first.counters;
        })) {
        warn(fmt::format(
            "{0} changes nothing; if the source defines it, put that #define inside #ifndef {0}",
            swept));
    }
}

/// A varied argument reaches the launch as an --arg, which the user never typed.
void blame_variations(std::vector<Failure>& failures, const std::vector<std::string>& names) {
    for (Failure& failure : failures) {
        for (const std::string& name : names)
            failure.error =
                replace_all(failure.error, "--arg " + name + ':', "--vary " + name + ':');
    }
}

int run_sweep(const Arguments& arguments) {
    const Output output = output_of(arguments);
    const UserLimits limits(arguments);
    const std::vector<Card> cards = cards_of(arguments);
    const std::vector<Variation> variations = variations_of(arguments);
    const SimulationOptions options = simulation_options_of(arguments);
    const Extras extras{.advice =
                            output.format == Format::diagnostics && !arguments.has("no-advice")};

    Outcome outcome = run_launches(plan_sweep(inputs_of(arguments), variations, cards.back()),
                                   cards, options, predicting(extras));
    std::vector<std::string> names;
    names.reserve(variations.size());
    for (const Variation& variation : variations) names.push_back(variation.name);
    const report::Shown shown{.layout = report::Shown::Layout::sweep,
                              .profiler = arguments.has("profiler"),
                              .swept = join(names, ", ")};
    blame_variations(outcome.report.failures, names);
    warn_of_idle_sweep(outcome.report.results, arguments, shown.swept);
    outcome.report.verdicts = sweep_verdicts(outcome.report.results);
    return conclude(outcome, limits, output, shown);
}

}  // namespace

Command sweep_command() {
    const OptionGroup vary{
        "What to vary",
        {{"vary", "NAME=VALUES",
          "an argument, a macro, or one of block, grid, size, shared, type and l1; the values are "
          "a list (1,2,4), a range (1..32), steps (0..64:4) or factors (1..1024:x2)"}}};
    return {
        .name = "sweep",
        .summary = "the cost over the values of an argument, a macro or the block shape",
        .operands = "INPUT --vary NAME=VALUES",
        .description =
            "Predicts a launch for each value, on one card or several, and marks the best. "
            "Several --vary give every combination. The name may also stand in --block, "
            "--grid, --size and --shared.",
        .examples =
            {"warpcost sweep -e 'out[i] = in[i*s]' --vary s=1..32:x2",
             "warpcost sweep -e 'a[i+k] += 1' --vary k=0..32 --gpu c1060,c2050,v100 -o offsets.svg",
             "warpcost sweep pitch.cu --size 1024,1024 --arg width=1024 --arg pitch=1024 \\\n    "
             "--vary block=32x8,16x16,8x32",
             "warpcost sweep matmul.cu --size 1024,1024 --block TILE,TILE --arg n=1024 --vary "
             "TILE=8,16,32"},
        .options = prediction_options({vary}),
        .run = run_sweep};
}

}  // namespace warpcost::cli
