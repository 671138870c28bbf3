#include <cmath>
#include <filesystem>

#include "arch/catalogue.hpp"
#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/parallel.hpp"
#include "base/text/wording.hpp"
#include "base/text/yaml.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/commands/validation/request.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/options/output_options.hpp"
#include "cli/streams/progress.hpp"
#include "gpu/probes.hpp"
#include "report/table.hpp"
#include "validate/src/fit/calibration.hpp"

namespace warpcost::cli {
namespace {

/// With fewer, a file of other measurements could pass for a calibration.
constexpr double least_share_of_probes = 0.5;

struct MeasuredProbe {
    const Subject* subject;
    gpu::Measurement measured;
};

std::vector<MeasuredProbe> match_probes(std::span<const Subject> subjects,
                                        const validate::Recording& recording) {
    std::vector<MeasuredProbe> matched;
    for (const Subject& subject : subjects) {
        const validate::Record* record = find_record(recording, subject.id);
        if (record != nullptr && record->measurement.time)
            matched.push_back({&subject, record->measurement});
    }
    return matched;
}

std::vector<Totals> simulate_probes(std::span<const MeasuredProbe> probes, const Card& card,
                                    unsigned threads) {
    std::vector<Totals> totals(probes.size());
    Progress progress("simulating", probes.size());
    parallel_for(probes.size(), threads, [&](std::size_t i) {
        totals[i] = simulate(probes[i].subject->launch, card, {});
        progress.update(i, 1);
    });
    return totals;
}

struct Calibration {
    Card card;
    std::vector<validate::Finding> findings;
    std::vector<double> errors;  ///< Of the fitted model, on each probe.
};

Calibration calibrate_card(Card card, std::span<const MeasuredProbe> measured, unsigned threads) {
    const Card simulated = card;
    std::vector<Totals> totals = simulate_probes(measured, card, threads);
    validate::Probes probes;
    for (std::size_t i = 0; i < measured.size(); ++i) {
        probes[measured[i].subject->id.case_name] = {measured[i].measured, totals[i]};
    }
    std::vector<validate::Finding> findings = apply_probes(probes, card);
    if (card.l2.halves != simulated.l2.halves ||
        card.dram.fetch_size != simulated.dram.fetch_size) {
        totals = simulate_probes(measured, card, threads);
    }
    std::vector<validate::TimedDemand> samples;
    for (std::size_t i = 0; i < measured.size(); ++i) {
        const validate::LaunchId& id = measured[i].subject->id;
        samples.push_back({"probes", id.case_name, id.kernel, totals[i].demand,
                           measured[i].measured.time.value_or(Seconds(0))});
    }
    card = validate::fit_to_probes(card, samples);
    return {card, std::move(findings), validate::time_errors(card, samples)};
}

std::string calibration_text(const Calibration& calibration, const std::string& file) {
    const Card& card = calibration.card;
    report::Table table{{{"measured", report::Table::Align::left}, {""}}};
    for (const validate::Finding& finding : calibration.findings)
        table.rows.push_back({{finding.subject, finding.value}});
    double mean = 0;
    for (const double error : calibration.errors)
        mean += std::abs(error) / static_cast<double>(calibration.errors.size());
    const report::Ink ink = Output{}.style().ink;
    const std::string title = fmt::format("{} (cc {}): {} SMs, {}", card.name, to_string(card.cc),
                                          card.sms, wording::rate(card.dram.peak));
    return fmt::format(
        "{}\n\n{}\n{}", ink(report::Tone::strong, report::printable(title)), to_text(table, ink),
        report::wrapped(
            "", fmt::format("The fitted model is off by {} on average on the {} probes that it was "
                            "fitted to. Use it with --gpu {}; `warpcost validate` checks it on "
                            "your own kernels.",
                            wording::percent(mean), calibration.errors.size(), file)));
}

int run_calibrate(const Arguments& arguments) {
    if (!arguments.operands().empty())
        fail("calibrate takes no input; name the file to write with -o FILE.yaml");
    const std::string file = arguments.value("output").value_or("");
    if (!yaml::is_file_name(file)) fail("name the file to write with -o FILE.yaml");
    check_destination(file, "-o", arguments);
    const gpu::MeasureOptions measuring = measure_options_of(arguments);
    const SimulationOptions simulation = simulation_options_of(arguments);

    validate::Recording recording = recording_to_start_from(arguments);
    Card card = validate::card_as_reported(recording.device);
    card.id = std::filesystem::path(file).stem().string();
    const TemporaryFolder folder;
    const Input input{.value = gpu::write_probes(recording.device, folder.path()).string()};
    Setbacks setbacks;
    std::vector<Subject> subjects =
        prepare_subjects({&input, 1}, card, simulation.threads, setbacks);
    if (subjects.empty()) return conclude_validation(setbacks, false);
    const std::size_t all = subjects.size() + setbacks.failures.size();
    if (!arguments.has("measured")) {
        for (Subject& subject : subjects)
            subject.counted = subject.id.case_name == validate::counted_probe;
        recording =
            measure_subjects(subjects, recording.device, card, simulation, measuring, setbacks);
        save_recording(recording, arguments);
    }

    const int status = conclude_validation(setbacks, false);
    const std::vector<MeasuredProbe> probes = match_probes(subjects, recording);
    const std::string coverage =
        fmt::format("only {} of the {} probes were measured", probes.size(), all);
    if (static_cast<double>(probes.size()) < least_share_of_probes * static_cast<double>(all)) {
        print_error(coverage + ", too few to describe the card");
        return std::max(status, status::bad_input);
    }
    if (probes.size() < all) print_warning(coverage);
    const Calibration calibration = calibrate_card(card, probes, simulation.threads);
    write_file(file, to_yaml(calibration.card));
    print_output(calibration_text(calibration, file));
    return status;
}

}  // namespace

Command calibrate_command() {
    return {
        .name = "calibrate",
        .summary = "measure the GPU at hand, and write its description",
        .operands = "-o FILE.yaml",
        .description =
            "Runs small probe kernels that each show one mechanism, and fits the model's timing "
            "constants to them. The file works with --gpu FILE.yaml, and says of each value "
            "whether it is measured, fitted, documented or assumed.",
        .examples = {"warpcost calibrate -o my.yaml --save probes.csv",
                     "warpcost calibrate -o my.yaml --measured probes.csv"},
        .options = {measurement_options(),
                    {"Output",
                     {{"output", "FILE.yaml", "the description to write", 'o'},
                      {"threads", "N", "threads to use (default: all)"}}}},
        .run = run_calibrate};
}

}  // namespace warpcost::cli
