#include "cli/render/answers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/wording.hpp"
#include "cli/output/page.hpp"
#include "cli/output/table.hpp"
#include "cli/render/json.hpp"
#include "cli/render/views/views.hpp"

namespace warpcost::cli {
namespace {

Table answers_table(const AnswersReport& report) {
    Table table{{{"case", Table::Align::left},
                 {"buffer", Table::Align::left},
                 {"elements"},
                 {"differing"}}};
    for (const auto& [name, checks] : report.cases) {
        for (const validate::BufferCheck& check : checks) {
            table.rows.push_back({{name, check.buffer, std::to_string(check.elements),
                                   std::to_string(check.differing)},
                                  check.differing > 0 ? Tone::bad : Tone::plain});
        }
    }
    return table;
}

Table mismatch_table(const AnswersReport& report) {
    Table table{{{"case", Table::Align::left},
                 {"element", Table::Align::left},
                 {"interpreted"},
                 {"on the GPU"}}};
    for (const auto& [name, checks] : report.cases) {
        for (const validate::BufferCheck& check : checks) {
            for (const validate::Mismatch& mismatch : check.first_mismatches) {
                table.rows.push_back({{name, fmt::format("{}[{}]", check.buffer, mismatch.index),
                                       mismatch.interpreted, mismatch.measured}});
            }
        }
    }
    return table;
}

std::string answers_sheet(Table table, std::span<const Warning> warnings) {
    table.columns.insert(table.columns.end(), {{"warnings"}, {"warning_codes"}});
    for (Table::Row& row : table.rows)
        std::ranges::move(warning_cells(warnings), std::back_inserter(row.cells));
    return to_csv(table);
}

}  // namespace

std::string render_answers(const AnswersReport& report, const Output& output) {
    if (output.format == Format::json) return answers_json(report);
    const Table buffers = answers_table(report);
    if (output.format == Format::csv) return answers_sheet(buffers, report.warnings);

    Report caveats{.failures = report.failures, .warnings = report.warnings};
    for (Failure& failure : caveats.failures) failure.gpu = report.card;
    const std::string title = "The interpreter's results against those of " + report.card;
    const Table mismatches = mismatch_table(report);
    const bool agree = mismatches.rows.empty();
    const std::string verdict =
        agree
            ? fmt::format("No differences in {}.",
                          wording::counted(buffers.rows.size(), "written buffer"))
            : "The first differences of each buffer follow. Floats may differ in their last bits, "
              "which --tolerance allows; the order of atomics may differ too.";
    if (output.format == Format::html) {
        return html_page(title, report_caveats_html(caveats) + to_html(buffers) +
                                    element("p", verdict) + (agree ? "" : to_html(mismatches)));
    }
    const Ink ink = output.ink();
    return fmt::format("{}\n\n{}\n{}{}", ink(Tone::strong, printable(title)), to_text(buffers, ink),
                       wrapped("", verdict), agree ? "" : '\n' + to_text(mismatches, ink)) +
           report_caveats_text(caveats, output);
}

}  // namespace warpcost::cli
