#include "validate/src/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "base/text/text.hpp"

namespace warpcost::validate {
namespace {

struct CountedFigure {
    Figure figure;
    const char* reads;
    const char* writes;
    double least_divisor;
    bool depends_on_caches;
};

constexpr std::array<CountedFigure, 4> counted_figures{{
    {Figure::requests, "load_requests", "store_requests", 1, false},
    {Figure::sectors, "load_sectors", "store_sectors", 1, false},
    {Figure::l2_sectors, "l2_read_sectors", "l2_write_sectors", 32768, true},
    {Figure::dram_bytes, "dram_read_bytes", "dram_write_bytes", 8e6, true},
}};

Difference difference_of(double predicted, double measured, double least_divisor = 0) {
    return {predicted, measured, (predicted - measured) / std::max(measured, least_divisor)};
}

/// Adds up only the halves that were measured, on both sides.
void compare_counts(const CountedFigure& counted, const Result& predicted,
                    const gpu::Measurement& measured, Comparison& comparison) {
    std::optional<Difference> sum;
    for (const char* name : {counted.reads, counted.writes}) {
        const auto found = measured.counters.find(name);
        if (found == measured.counters.end()) continue;
        const Difference before = sum.value_or(Difference{});
        sum = difference_of(before.predicted + static_cast<double>(predicted.counter(name)),
                            before.measured + found->second, counted.least_divisor);
    }
    if (sum) comparison.figures[counted.figure] = *sum;
}

void compare_times(const PredictedTime& predicted, Seconds measured, Comparison& comparison) {
    auto& figures = comparison.figures;
    const Difference time =
        difference_of(in_microseconds(predicted.time), in_microseconds(measured));
    figures[Figure::time] = time;

    const double useful = in_gigabytes_per_second(predicted.bandwidth);
    if (useful > 0) {
        figures[Figure::bandwidth] = difference_of(useful, useful * (predicted.time / measured));
    }
    const auto dram = figures.find(Figure::dram_bytes);
    if (dram == figures.end()) return;
    const auto rate = [](double bytes, Seconds duration) {
        return in_gigabytes_per_second(BytesPerSecond(bytes / duration.value));
    };
    figures[Figure::dram_bandwidth] = difference_of(
        rate(dram->second.predicted, predicted.time), rate(dram->second.measured, measured),
        rate(counted_figures.back().least_divisor, measured));
}

}  // namespace

std::string_view name_of(Figure figure) {
    constexpr std::array<std::string_view, all_figures.size()> names{
        "time_us", "bandwidth_gbps", "dram_gbps", "requests",
        "sectors", "l2_sectors",     "dram_bytes"};
    return names.at(static_cast<std::size_t>(figure));
}

std::vector<Warning> with_guesses(const std::vector<std::string>& assumptions,
                                  std::vector<Warning> warnings) {
    if (!assumptions.empty())
        warnings.insert(warnings.begin(), {"launch_assumed", "assumed " + join(assumptions, " ")});
    return warnings;
}

Comparison compare(const Result& predicted, const gpu::Measurement& measured) {
    const bool warm = predicted.launch.warm;
    Comparison comparison{.case_name = predicted.case_name,
                          .kernel = predicted.kernel,
                          .spread = warm ? std::nullopt : measured.spread,
                          .warnings = with_guesses(predicted.assumptions, predicted.warnings)};
    for (const CountedFigure& counted : counted_figures) {
        if (!warm || !counted.depends_on_caches)
            compare_counts(counted, predicted, measured, comparison);
    }
    if (!predicted.timing) return comparison;
    comparison.limiter = predicted.timing->limits.front().name;
    if (const auto time = warm ? measured.warm_time : measured.time) {
        compare_times(*predicted.timing, *time, comparison);
    }
    return comparison;
}

std::map<Figure, ErrorSummary> summarise_errors(std::span<const Comparison> comparisons) {
    std::map<Figure, std::vector<std::pair<double, std::string>>> errors;
    for (const Comparison& comparison : comparisons) {
        for (const auto& [figure, difference] : comparison.figures) {
            errors[figure].emplace_back(std::abs(difference.error), comparison.case_name);
        }
    }
    std::map<Figure, ErrorSummary> summaries;
    for (auto& [figure, sizes] : errors) {
        std::ranges::sort(sizes);
        const std::size_t count = sizes.size();
        ErrorSummary& summary = summaries[figure];
        summary = {.cases = count,
                   .median = (sizes[(count - 1) / 2].first + sizes[count / 2].first) / 2,
                   .worst = sizes.back().first,
                   .worst_case = sizes.back().second};
        for (const auto& size : sizes) summary.mean += size.first / static_cast<double>(count);
    }
    return summaries;
}

std::vector<Figure> beyond_tolerance(const Comparison& comparison, double tolerance) {
    std::vector<Figure> beyond;
    for (const Figure figure : held_figures) {
        const auto found = comparison.figures.find(figure);
        if (found != comparison.figures.end() && std::abs(found->second.error) > tolerance) {
            beyond.push_back(figure);
        }
    }
    return beyond;
}

}  // namespace warpcost::validate
