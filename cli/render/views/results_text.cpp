// One result as text: the answer first, then why, then what to do.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/render/views/phrases.hpp"
#include "cli/render/views/views.hpp"

namespace warpcost::cli {
namespace {

std::string headline_text(const Result& result, const Ink& ink) {
    if (!result.timing) return "  no time is given while sizes are guessed\n";
    const PredictedTime& timing = *result.timing;
    const std::string answer =
        fmt::format("{}   {}   limited by {}", wording::duration(timing.time),
                    bandwidth_phrase(result), timing.limits.front().description);
    const bool fits = columns_of(answer) + columns_of(timing.accuracy) + 7 <= page_columns;
    return fmt::format("  {}{}{}\n", ink(Tone::strong, answer), fits ? "   " : "\n  ",
                       ink(Tone::faint, '(' + timing.accuracy + ')'));
}

std::string limits_text(const PredictedTime& timing, const Ink& ink) {
    Table table{.columns = {{"how near each limit is", Table::Align::left}, {""}, {""}}};
    for (const auto& [description, share] : nearest_limits(timing)) {
        table.rows.push_back({{description, bar_of(share), fmt::format("{:.0f}%", 100 * share)}});
    }
    return to_text(table, ink);
}

/// Lines that start with `label`, each only the first time that it is met.
std::string labelled_once(std::span<const Result> results, std::vector<std::string> Result::*list,
                          const std::string& label) {
    std::set<std::string_view> met;
    std::string text;
    for (const Result& result : results) {
        for (const std::string& line : result.*list) {
            if (met.insert(line).second) text += wrapped(label, line);
        }
    }
    return text;
}

}  // namespace

std::string assumptions_text(const Result& result, const Ink& ink) {
    if (result.assumptions.empty()) return "";
    return wrapped(ink(Tone::bad, "assumed: "), join(result.assumptions, " "));
}

std::string caveats_text(std::span<const Result> results, const Ink& ink) {
    return labelled_once(results, &Result::warnings, ink(Tone::bad, "warning: ")) +
           labelled_once(results, &Result::notes, ink(Tone::faint, "note: "));
}

std::string profiler_text(const Result& result, const Ink& ink) {
    std::string text;
    std::string_view tool;
    for (const ProfilerMetric& metric : result.profiler) {
        if (std::exchange(tool, metric.tool) != metric.tool) {
            text += fmt::format("  {}\n", ink(Tone::strong, metric.tool));
        }
        const std::string value = wording::rounded(metric.value, 4);
        text += fmt::format("    {:<{}} {}\n", printable(metric.name),
                            page_columns - 5 - std::min<std::size_t>(value.size(), 30), value);
        text += ink(Tone::faint, wrapped("      = ", metric.arithmetic));
    }
    return text;
}

std::string result_text(const Result& result, const Ink& ink, const Shown& shown) {
    if (result.error) return wrapped("", result_title(result) + " cannot run: " + *result.error);
    const std::span alone(&result, 1);
    return paragraphs({
        assumptions_text(result, ink) +
            wrapped("", result_title(result) + ": " + launch_phrase(result)),
        headline_text(result, ink),
        labelled_once(alone, &Result::warnings, ink(Tone::bad, "warning: ")),
        result.sites.empty() ? "  the kernel makes no memory access\n"
                             : to_text(access_table(result), ink, 4),
        advice_text(result, ink, shown),
        to_text(traffic_table(result), ink),
        result.timing ? limits_text(*result.timing, ink) : "",
        shown.profiler ? profiler_text(result, ink) : "",
        labelled_once(alone, &Result::notes, ink(Tone::faint, "note: ")),
    });
}

std::string results_text(const Report& report, const Ink& ink, const Shown& shown) {
    std::vector<std::string> texts;
    texts.reserve(report.results.size());
    for (const Result& result : report.results) texts.push_back(result_text(result, ink, shown));
    return join(texts, '\n' + ink(Tone::faint, std::string(page_columns, '-')) + "\n\n");
}

}  // namespace warpcost::cli
