// Fits a built-in card to its measurements in validate/, and rewrites its file in arch/cards/.

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <sstream>

#include "arch/catalogue.hpp"
#include "arch/field.hpp"
#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/parallel.hpp"
#include "sim/timing/estimate.hpp"
#include "validate/fit/measured_sets.hpp"
#include "validate/fit/stored_demands.hpp"

namespace warpcost::validate {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view usage =
    R"(usage: warpcost-fit CARD [--simulate] [--only SET]... [--cases] [--dry-run]

  --simulate  simulate the measured cases again, as is needed after the simulator has changed
  --only SET  with --simulate: only this file of validate/measurements/CARD/
  --cases     print each case's error and its limits
  --dry-run   skip cross-validation, and leave the card's file as it is
)";

struct FitOptions {
    std::string card;
    bool simulate = false;
    bool print_cases = false;
    bool dry_run = false;
    std::vector<std::string> only;
};

FitOptions read_options(const std::vector<std::string>& words) {
    FitOptions options;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "--simulate") {
            options.simulate = true;
        } else if (*word == "--cases") {
            options.print_cases = true;
        } else if (*word == "--dry-run") {
            options.dry_run = true;
        } else if (*word == "--only" && word + 1 != words.end()) {
            options.only.push_back(*++word);
        } else if (word->starts_with('-') || !options.card.empty()) {
            fail("`{}` is not understood\n{}", *word, usage);
        } else {
            options.card = *word;
        }
    }
    if (options.card.empty()) fail("{}", usage);
    return options;
}

/// The card's file without what an earlier fit wrote, so that fitting again gives the same result.
std::string without_fit(const std::string& text) {
    std::istringstream lines(text);
    std::string kept;
    bool in_validation = false;
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(' ')) in_validation = line == "validation:";
        if (!in_validation && line.find("(fitted, validate/") == std::string::npos)
            kept += line + '\n';
    }
    constexpr std::string_view empty_section = "timing:\n";
    if (kept.ends_with(empty_section)) kept.resize(kept.size() - empty_section.size());
    return kept;
}

/// `timing` is the last section of a card's own file.
std::string with_fit(std::string text, Card& card) {
    constexpr std::string_view section = "timing.";
    for (const Field& field : fields_of(card.timing)) {
        const Provenance& provenance = card.provenance[std::string(field.key)];
        if (provenance.basis != Basis::fitted) continue;
        if (text.find("\ntiming:\n") == std::string::npos) text += "timing:\n";
        text += fmt::format("  {}: {} (fitted, {})\n", field.key.substr(section.size()),
                            field.text(), provenance.source);
    }
    return text;
}

std::vector<TimedDemand> demands_of(const Card& card, const FitOptions& options,
                                    const fs::path& root) {
    std::vector<TimedDemand> samples;
    for (const fs::path& set : files_in(root / "measurements" / options.card)) {
        const fs::path stored = root / "demands" / options.card / set.filename();
        const bool is_asked_for =
            options.only.empty() || std::ranges::count(options.only, set.stem().string()) > 0;
        if (options.simulate && is_asked_for) {
            fs::create_directories(stored.parent_path());
            write_file(stored, demands_to_csv(simulate_measured_set(set, root / "cases", card,
                                                                    available_threads())));
        }
        if (fs::exists(stored))
            std::ranges::copy(load_demands(stored), std::back_inserter(samples));
    }
    if (samples.empty()) fail("no totals are stored for {}; add --simulate", options.card);
    return samples;
}

bool is_published(const TimedDemand& sample) { return is_published_set(sample.set); }

struct MeanError {
    double sum = 0;
    unsigned count = 0;

    void add(double error) {
        sum += std::abs(error);
        ++count;
    }
    double mean() const { return sum / count; }
};

void print_cases(const Card& card, const std::vector<TimedDemand>& samples) {
    for (const TimedDemand& sample : samples) {
        const TimeEstimate estimate = estimate_time(sample.demand, card);
        fmt::print("{} {} {} {:.4g} us {:+.0f}%", sample.set, sample.case_name,
                   sample.demand.warm > 0 ? "warm" : "cold", in_microseconds(sample.measured),
                   100 * (estimate.time / sample.measured - 1));
        for (std::size_t k = 0; k < std::min<std::size_t>(3, estimate.limits.size()); ++k) {
            fmt::print(" {} {:.4g}", name_of(estimate.limits[k].limiter),
                       in_microseconds(estimate.limits[k].time));
        }
        fmt::print("\n");
    }
}

void print_sets(const std::vector<TimedDemand>& samples, const std::vector<double>& trained,
                const std::vector<double>& unseen) {
    std::map<std::string, std::pair<MeanError, MeanError>> by_set;
    for (std::size_t k = 0; k < samples.size(); ++k) {
        auto& [training, validation] =
            by_set[samples[k].set + (samples[k].demand.warm > 0 ? ", warm" : ", cold")];
        training.add(trained[k]);
        if (!unseen.empty()) validation.add(unseen[k]);
    }
    fmt::print("{:<40}{:>6}{:>12}{:>18}\n", "set", "cases", "mean error",
               unseen.empty() ? "" : "cross-validated");
    for (const auto& [set, errors] : by_set) {
        fmt::print("{:<40}{:>6}{:>11.1f}%", set, errors.first.count, 100 * errors.first.mean());
        fmt::print("{}\n",
                   unseen.empty() ? "" : fmt::format("{:>17.1f}%", 100 * errors.second.mean()));
    }
}

/// What a user's own kernel can expect: the error on application kernels, where there are some.
std::string validation_section(const std::vector<TimedDemand>& samples,
                               const std::vector<double>& errors, bool fitted) {
    MeanError error;
    for (std::size_t k = 0; k < samples.size(); ++k) {
        if (!fitted || (is_application_set(samples[k].set) && samples[k].demand.warm == 0))
            error.add(errors[k]);
    }
    if (error.count == 0) return {};
    // Microbenchmarks check a card's constants, and say nothing of what the model lacks.
    const std::optional<Validation> measured = find_card("h100").validation;
    const bool borrows = !fitted && measured && measured->mean_time_error > error.mean();
    return fmt::format("validation:\n  cases: {}\n  mean_time_error: {:.3f}\n  method: {}\n",
                       error.count, borrows ? measured->mean_time_error : error.mean(),
                       fitted    ? "application kernels, cross-validated"
                       : borrows ? "as on an H100, since published microbenchmarks show less"
                                 : "published microbenchmarks");
}

void fit_card(const FitOptions& options) {
    const fs::path root = WARPCOST_SOURCE_DIR;
    const fs::path file = root / "arch" / "cards" / (options.card + ".yaml");
    const std::string plain = without_fit(read_text(file));
    const TemporaryFolder scratch;
    write_file(scratch.path() / file.filename(), plain);
    const Card start = find_card((scratch.path() / file.filename()).string());
    const std::vector<TimedDemand> samples = demands_of(start, options, root / "validate");

    // A few published figures can check constants, but are too few to decide them.
    const bool fits = !std::ranges::all_of(samples, is_published);
    Card card = fits ? fit_timing(start, samples, "validate/measurements/" + options.card) : start;
    const std::vector<double> trained = time_errors(card, samples);
    const std::vector<double> unseen =
        fits && !options.dry_run ? cross_validated_errors(start, samples, available_threads())
                                 : std::vector<double>{};
    if (options.print_cases) print_cases(card, samples);
    print_sets(samples, trained, unseen);
    if (options.dry_run) return fmt::print("{}", with_fit({}, card));
    write_file(file,
               with_fit(plain, card) + validation_section(samples, fits ? unseen : trained, fits));
}

}  // namespace
}  // namespace warpcost::validate

int main(int argc, char** argv) try {
    warpcost::validate::fit_card(warpcost::validate::read_options({argv + 1, argv + argc}));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
