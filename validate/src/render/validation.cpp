#include "validate/src/render/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text/text.hpp"
#include "base/text/wording.hpp"
#include "report/html/page.hpp"
#include "report/svg/plot.hpp"
#include "report/table.hpp"
#include "report/views/phrases.hpp"
#include "report/views/views.hpp"
#include "validate/src/render/json.hpp"

namespace warpcost::validate {
namespace {

constexpr report::Table::Align flush_left = report::Table::Align::left;

std::string figure_phrase(Figure figure, double value) {
    const auto whole = static_cast<Count>(std::llround(value));
    switch (figure) {
        case Figure::time: return wording::duration(Seconds(value * 1e-6));
        case Figure::bandwidth:
        case Figure::dram_bandwidth: return wording::rate(BytesPerSecond(value * 1e9));
        case Figure::dram_bytes: return wording::volume(Bytes(whole));
        default: return wording::grouped(whole);
    }
}

std::vector<std::string> difference_cells(const Comparison& comparison, Figure figure) {
    const auto found = comparison.figures.find(figure);
    if (found == comparison.figures.end()) return {"", "", ""};
    const Difference& difference = found->second;
    return {figure_phrase(figure, difference.predicted), figure_phrase(figure, difference.measured),
            error_phrase(difference.error)};
}

report::Table one_case_table(const Comparison& comparison) {
    report::Table table{
        {{comparison.case_name, flush_left}, {"predicted"}, {"measured"}, {"error"}}};
    for (const auto& entry : comparison.figures) {
        std::vector<std::string> cells = difference_cells(comparison, entry.first);
        cells.emplace(cells.begin(), figure_title(entry.first));
        table.rows.push_back({cells});
    }
    return table;
}

/// A row for each case that has any of the figures.
report::Table cases_table(const ValidationReport& report, const std::vector<Figure>& figures) {
    const bool is_time = figures.front() == Figure::time;
    report::Table table{{{"case", flush_left}}};
    for (const Figure figure : figures) {
        table.columns.insert(table.columns.end(),
                             {{std::string(figure_title(figure))}, {"measured"}, {"error"}});
    }
    if (is_time)
        table.columns.insert(table.columns.end(), {{"spread"}, {"predicted limiter", flush_left}});
    for (const Comparison& comparison : report.comparisons) {
        if (std::ranges::none_of(figures, [&](Figure f) { return comparison.figures.contains(f); }))
            continue;
        std::vector<std::string> cells{comparison.case_name};
        for (const Figure figure : figures) {
            std::ranges::move(difference_cells(comparison, figure), std::back_inserter(cells));
        }
        if (is_time) {
            cells.push_back(comparison.spread ? wording::percent(*comparison.spread) : "");
            cells.push_back(comparison.limiter);
        }
        table.rows.push_back({cells});
    }
    return table;
}

report::Table error_summary_table(const ValidationReport& report) {
    report::Table table{
        {{"error of", flush_left}, {"cases"}, {"mean"}, {"median"}, {"worst"}, {"in", flush_left}}};
    for (const auto& [figure, errors] : summarise_errors(report.comparisons)) {
        table.rows.push_back(
            {{std::string(figure_title(figure)), wording::grouped(errors.cases),
              wording::percent(errors.mean), wording::percent(errors.median),
              wording::percent(errors.worst), errors.worst > 0 ? errors.worst_case : ""},
             figure == Figure::time ? report::Tone::strong : report::Tone::plain});
    }
    return table;
}

/// The summary, where there is one, comes last.
std::vector<report::Table> validation_tables(const ValidationReport& report) {
    if (report.comparisons.size() == 1) return {one_case_table(report.comparisons.front())};
    std::vector<report::Table> tables{
        cases_table(report, {Figure::requests, Figure::sectors}),
        cases_table(report, {Figure::l2_sectors, Figure::dram_bytes}),
        cases_table(report, {Figure::bandwidth, Figure::dram_bandwidth}),
        cases_table(report, {Figure::time}), error_summary_table(report)};
    std::erase_if(tables, [](const report::Table& table) { return table.rows.empty(); });
    return tables;
}

std::string validation_title(const ValidationReport& report) {
    return fmt::format("Predicted against measured on {}, {} caches",
                       report::card_title(report.card), report.warm ? "warm" : "cold");
}

/// How it was measured, and what is missing from the tables.
std::vector<std::string> validation_notes(const ValidationReport& report) {
    const gpu::Device& device = report.device;
    std::vector<std::string> facts;
    if (!device.name.empty()) facts.push_back(device.name);
    if (!device.driver.empty()) facts.push_back("driver " + device.driver);
    if (device.clock > Hertz(0)) {
        facts.push_back(fmt::format("SMs up to {:.0f} MHz, memory {:.0f} MHz",
                                    device.clock.value / 1e6, device.memory_clock.value / 1e6));
    }
    for (const std::string& method : report.methods) facts.push_back("method: " + method);

    std::vector<std::string> notes;
    if (!facts.empty()) notes.push_back(join(facts, "; "));
    if (report.methods.contains("events"))
        notes.emplace_back("Events add a microsecond or more to each time.");
    if (!report.unmeasured.empty())
        notes.push_back("Not measured: " + wording::listed(report.unmeasured));
    for (const std::string& warning : case_warnings(report)) notes.push_back("Warning, " + warning);
    return notes;
}

report::Plot time_plot(const ValidationReport& report) {
    report::Plot plot{.title = fmt::format("Time on {}", report.card.name),
                      .x = {"measured (us)", true},
                      .y = {"predicted (us)", true},
                      .diagonal = true};
    for (const Comparison& comparison : report.comparisons) {
        const auto time = comparison.figures.find(Figure::time);
        if (time == comparison.figures.end()) continue;
        auto series = std::ranges::find(plot.series, comparison.group, &report::Plot::Series::name);
        if (series == plot.series.end()) series = plot.series.insert(series, {comparison.group});
        series->points.push_back(
            {time->second.measured, time->second.predicted,
             fmt::format("{}: {}", comparison.case_name, error_phrase(time->second.error))});
    }
    return plot;
}

/// What the report says of no one case, as a report of predictions would hold it.
Report own_caveats(const ValidationReport& report) {
    Report caveats{.failures = report.failures, .warnings = report.warnings};
    for (Failure& failure : caveats.failures) failure.gpu = report.card.id;
    return caveats;
}

std::string validation_picture(const ValidationReport& report) {
    Report caveats = own_caveats(report);
    for (const std::string& warning : case_warnings(report))
        caveats.warnings.push_back({.text = warning});
    if (!report.unmeasured.empty())
        caveats.warnings.push_back({.text = "not measured: " + wording::listed(report.unmeasured)});
    return report::svg_file(report::with_caveats_svg(to_svg(time_plot(report)), caveats));
}

std::string validation_text(const ValidationReport& report, const report::Ink& ink) {
    std::string text =
        ink(report::Tone::strong, report::printable(validation_title(report))) + '\n';
    for (const std::string& note : validation_notes(report)) text += report::wrapped("", note);
    for (const report::Table& table : validation_tables(report)) text += '\n' + to_text(table, ink);
    return text;
}

std::string validation_page(const ValidationReport& report) {
    std::string body;
    for (const std::string& note : validation_notes(report)) body += report::element("p", note);
    body += report::report_caveats_html(own_caveats(report));
    if (const report::Plot plot = time_plot(report); !plot.series.empty()) body += to_svg(plot);
    const std::vector<report::Table> tables = validation_tables(report);
    std::for_each(tables.rbegin(), tables.rend(),
                  [&](const report::Table& table) { body += to_html(table); });
    return report::html_page(validation_title(report), body);
}

report::Table validation_sheet(const ValidationReport& report) {
    report::Table table{{{"case"}, {"kernel"}, {"gpu"}, {"limiter"}}};
    for (const Figure figure : all_figures) {
        for (const std::string_view part : {"predicted", "measured", "error_pct"}) {
            table.columns.push_back({fmt::format("{}_{}", name_of(figure), part)});
        }
    }
    table.columns.insert(table.columns.end(), {{"warnings"}, {"warning_codes"}});
    for (const Comparison& comparison : report.comparisons) {
        std::vector<std::string> cells{comparison.case_name, comparison.kernel, report.card.id,
                                       comparison.limiter};
        for (const Figure figure : all_figures) {
            const auto found = comparison.figures.find(figure);
            const bool known = found != comparison.figures.end();
            const Difference difference = known ? found->second : Difference{};
            for (const double value :
                 {difference.predicted, difference.measured, 100 * difference.error}) {
                cells.push_back(known ? fmt::format("{}", std::round(value * 100) / 100) : "");
            }
        }
        std::vector<Warning> warnings = report.warnings;
        warnings.insert(warnings.end(), comparison.warnings.begin(), comparison.warnings.end());
        std::ranges::move(report::warning_cells(warnings), std::back_inserter(cells));
        table.rows.push_back({cells});
    }
    return table;
}

}  // namespace

std::vector<std::string> case_warnings(const ValidationReport& report) {
    std::set<std::string> seen;
    std::vector<std::string> sentences;
    for (const Comparison& comparison : report.comparisons) {
        for (const Warning& warning : comparison.warnings) {
            if (seen.insert(warning.text).second)
                sentences.push_back(comparison.case_name + ": " + warning.text);
        }
    }
    return sentences;
}

std::string_view figure_title(Figure figure) {
    constexpr std::array<std::string_view, all_figures.size()> titles{
        "time",    "useful bandwidth", "DRAM bandwidth", "requests",
        "sectors", "L2 sectors",       "DRAM bytes"};
    return titles.at(static_cast<std::size_t>(figure));
}

std::string error_phrase(double error) {
    return error == 0 ? "0%" : fmt::format("{:+.1f}%", 100 * error);
}

std::string render_validation(const ValidationReport& report, const report::Style& style) {
    switch (style.format) {
        case report::Format::json: return validation_json(report);
        case report::Format::csv: return to_csv(validation_sheet(report));
        case report::Format::html: return validation_page(report);
        case report::Format::svg: return validation_picture(report);
        default:
            return validation_text(report, style.ink) +
                   report::report_caveats_text(own_caveats(report), style);
    }
}

}  // namespace warpcost::validate
