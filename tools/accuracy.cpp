// Writes docs/accuracy.md and its plots, from the measurements and totals that validate/ stores.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "arch/catalogue.hpp"
#include "base/system/files.hpp"
#include "base/text/wording.hpp"
#include "cli/render/validation.hpp"
#include "sim/report/json.hpp"
#include "sim/timing/estimate.hpp"
#include "validate/fit/measured_sets.hpp"
#include "validate/fit/stored_demands.hpp"
#include "validate/recording.hpp"

namespace warpcost::validate {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view introduction = R"(# Accuracy

<!-- Written by build/warpcost-accuracy. -->

Each figure is the mean size of the error over a set of cases, as [`validate`](validation.md) defines it.

- **Blind** predictions were recorded before their kernels' measurements were looked at, and are kept as they were.
  Expect these errors on your own kernels.
- **Fitted** sets decided the card's timing constants, and shaped the model. They flatter it.

[validate/cases/](../validate/cases/README.md) describes the sets. `build/warpcost-accuracy` writes this page again from
the totals that `build/warpcost-fit CARD --simulate` stores; a set that has none is left out.
)";

constexpr std::string_view published_misses =
    R"(Three sets are off by more than 25 %. These causes are likely, and cannot be checked without the cards:

- The T4's transposes are all predicted too fast. The model assumes the boost clock, and the source gives
  no clock; a T4's base clock is under half of that.
- On the K40 and the B200, `chunk_write` is predicted far too slow. The source is OpenCL, whose compiler may
  have joined each chunk's stores into wide ones, and the machine code is not published.
- The B200's stores take an H100's costs in L2, as nothing else is known.
)";

struct ComparedSet {
    std::string name;
    std::vector<Comparison> cold;
    std::vector<Comparison> warm;
};

void add_comparison(ComparedSet& set, const Result& predicted, const Recording& recording) {
    const Record* record = find_record(recording, {.case_name = predicted.case_name});
    if (record == nullptr) fail("{} has no measurement of `{}`", set.name, predicted.case_name);
    (predicted.launch.warm ? set.warm : set.cold)
        .push_back(compare(predicted, record->measurement));
}

/// As much of a prediction as the stored totals give.
Result result_from(const TimedDemand& sample, const Card& card) {
    const Demand& demand = sample.demand;
    const auto whole = [](double count) { return static_cast<Count>(std::llround(count)); };
    return {.case_name = sample.case_name,
            .launch = {.warm = demand.warm > 0},
            .timing = PredictedTime{.time = estimate_time(demand, card).time, .limits = {{}}},
            .counters = {{"l2_read_sectors", whole(demand.l2_read_sectors)},
                         {"l2_write_sectors", whole(demand.l2_write_sectors)},
                         {"dram_read_bytes", whole(demand.dram_read_bytes)},
                         {"dram_write_bytes", whole(demand.dram_write_bytes)}}};
}

std::vector<ComparedSet> present_sets(const fs::path& root, const Card& card) {
    std::vector<ComparedSet> sets;
    for (const fs::path& file : files_in(root / "measurements" / card.id)) {
        const Recording recording = load_recording(file);
        const fs::path stored = root / "demands" / card.id / file.filename();
        if (!fs::exists(stored)) continue;
        sets.push_back({file.stem().string()});
        for (const TimedDemand& sample : load_demands(stored)) {
            add_comparison(sets.back(), result_from(sample, card), recording);
        }
    }
    return sets;
}

/// blind/BATCH-CARD.json is a report of `predict`. Its measurements lie beside it until the batch
/// joins the fit.
std::vector<ComparedSet> blind_sets(const fs::path& root, const Card& card) {
    const std::string ending = "-" + card.id + ".json";
    std::vector<ComparedSet> sets;
    for (const fs::path& file : files_in(root / "blind")) {
        const std::string name = file.filename().string();
        if (!name.ends_with(ending)) continue;
        const std::string batch = name.substr(0, name.size() - ending.size());
        const fs::path beside = fs::path(file).replace_extension(".csv");
        const Recording recording = load_recording(
            fs::exists(beside) ? beside : root / "measurements" / card.id / (batch + ".csv"));
        const Report report = report_from_json(read_text(file), file.string());
        sets.push_back({batch});
        for (const Result& result : report.results) add_comparison(sets.back(), result, recording);
        if (!report.failures.empty())
            sets.back().name += fmt::format(", less {} not predicted", report.failures.size());
    }
    return sets;
}

std::string mean_cell(const std::vector<Comparison>& comparisons, Figure figure) {
    const auto summaries = summarise_errors(comparisons);
    return summaries.contains(figure) ? wording::percent(summaries.at(figure).mean) : "";
}

/// The median and the worst case, of the cold times or else of the warm ones.
std::string spread_cells(const ComparedSet& set) {
    const ErrorSummary time =
        summarise_errors(set.cold.empty() ? set.warm : set.cold)[Figure::time];
    return fmt::format("{} | {} `{}`", wording::percent(time.median), wording::percent(time.worst),
                       time.worst_case);
}

std::string measured_rows(const std::vector<ComparedSet>& sets, std::string_view role) {
    std::string rows;
    for (const ComparedSet& set : sets) {
        rows += fmt::format(
            "| {} | {} | {} | {} | {} | {} | {} | {} |\n", set.name, role,
            std::max(set.cold.size(), set.warm.size()), mean_cell(set.cold, Figure::time),
            spread_cells(set), mean_cell(set.warm, Figure::time),
            mean_cell(set.cold, Figure::l2_sectors), mean_cell(set.cold, Figure::dram_bytes));
    }
    return rows;
}

std::string plot_of(const Card& card, const std::vector<ComparedSet>& fitted,
                    const std::vector<ComparedSet>& blind) {
    cli::ValidationReport report{summary_of(card)};
    const auto add = [&](const ComparedSet& set, const std::string& group) {
        for (const Comparison& comparison : set.cold)
            report.comparisons.emplace_back(comparison).group = group;
    };
    for (const ComparedSet& set : fitted) add(set, "fitted");
    for (const ComparedSet& set : blind) add(set, "blind, " + set.name);
    return cli::render_validation(report, {.format = cli::Format::svg});
}

std::string measured_section(const fs::path& project, const Card& card,
                             const std::vector<ComparedSet>& fitted) {
    const std::vector<ComparedSet> blind = blind_sets(project / "validate", card);
    const std::string picture = fmt::format("accuracy-{}.svg", card.id);
    write_file(project / "docs" / picture, plot_of(card, fitted, blind));
    std::string text = fmt::format(
        "\n## {}\n\n| Set | | Cases | Time | Its median | Its worst | Warm time | L2 sectors | "
        "DRAM bytes |\n"
        "|---|---|--:|--:|--:|---|--:|--:|--:|\n{}{}\n",
        card.name, measured_rows(blind, "**blind**"), measured_rows(fitted, "fitted"));
    if (card.validation) {
        text += fmt::format("Reports on this card expect an error of {} ({}; {} cases).\n\n",
                            wording::percent(card.validation->mean_time_error),
                            card.validation->method, card.validation->cases);
    }
    return text +
           fmt::format("![Predicted against measured time on the {}]({})\n", card.name, picture);
}

std::string published_rows(const Card& card, const std::vector<ComparedSet>& sets) {
    std::string rows;
    for (ComparedSet set : sets) {
        std::ranges::copy(set.warm, std::back_inserter(set.cold));
        rows += fmt::format("| {} | {} | {} | {} | {} |\n", card.name,
                            set.name.substr(set.name.find('_') + 1), set.cold.size(),
                            mean_cell(set.cold, Figure::time), spread_cells(set));
    }
    return rows;
}

void write_accuracy_page(const fs::path& project) {
    std::string measured;
    std::string published;
    for (const Card& card : all_cards()) {
        const std::vector<ComparedSet> sets = present_sets(project / "validate", card);
        const auto is_published = [](const ComparedSet& set) { return is_published_set(set.name); };
        if (std::ranges::all_of(sets, is_published)) {
            published += published_rows(card, sets);
        } else {
            measured += measured_section(project, card, sets);
        }
    }
    write_file(
        project / "docs" / "accuracy.md",
        fmt::format(
            "{}{}\n## Cards that we cannot run\n\nThese are other people's published times. "
            "No fit uses them, but some cards take their\nlatencies and DRAM efficiency from the "
            "same sources.\n\n"
            "| Card | Set | Cases | Time | Its median | Its worst "
            "|\n|---|---|--:|--:|--:|---|\n{}\n"
            "{}",
            introduction, measured, published, published_misses));
}

}  // namespace
}  // namespace warpcost::validate

int main() try {
    warpcost::validate::write_accuracy_page(WARPCOST_SOURCE_DIR);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
