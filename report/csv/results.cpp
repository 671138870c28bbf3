#include <fmt/core.h>

#include "base/text/text.hpp"
#include "report/table.hpp"
#include "report/views/views.hpp"

namespace warpcost::report {
namespace {

using NamedCells = std::vector<std::pair<std::string_view, std::string>>;

std::string csv_number(std::optional<double> value) {
    return value ? fmt::format("{:.9g}", *value) : "";
}

NamedCells result_cells(const Result& result) {
    const auto& timing = result.timing;
    return {
        {"case", result.case_name},
        {"kernel", result.kernel},
        {"variant", result.variant},
        {"gpu", result.card.id},
        {"exact", result.exact ? "true" : "false"},
        {"time_us", timing ? csv_number(in_microseconds(timing->time)) : ""},
        {"bandwidth_gbps", timing ? csv_number(in_gigabytes_per_second(timing->bandwidth)) : ""},
        {"limiter", timing ? timing->limits.front().name : ""},
        {"error", result.error.value_or("")}};
}

NamedCells site_cells(const Site& site) {
    using std::to_string;
    return {{"file", site.location.file},
            {"line", to_string(site.location.line)},
            {"space", std::string(name_of(site.space))},
            {"op", std::string(name_of(site.operation))},
            {"buffer", site.buffer},
            {"width", to_string(site.width)},
            {"requests", to_string(site.requests)},
            {"transactions", to_string(site.cost.transactions)},
            {"ideal_transactions", to_string(site.cost.ideal_transactions)},
            {"bytes", to_string(site.cost.bytes)},
            {"ideal_bytes", to_string(site.cost.ideal_bytes)},
            {"useful_bytes", to_string(site.cost.useful_bytes)},
            {"sectors", to_string(site.cost.sectors)},
            {"excess", csv_number(site.excess())},
            {"l1_hit_rate", csv_number(site.l1_hit_rate)},
            {"l2_hit_rate", csv_number(site.l2_hit_rate)},
            {"l2_read_sectors", to_string(site.traffic.l2_read_sectors)},
            {"l2_write_sectors", to_string(site.traffic.l2_write_sectors)},
            {"dram_read_bytes", to_string(site.traffic.dram_read_bytes)},
            {"dram_write_bytes", to_string(site.traffic.dram_write_bytes)},
            {"text", std::string(trim(site.text))}};
}

/// These come last, so that the other columns keep their places.
NamedCells caveat_cells(const Result& result, std::vector<Warning> warnings) {
    warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
    const std::vector<std::string> cells = warning_cells(warnings);
    return {{"assumptions",
             result.assumptions.empty() ? "" : "assumed " + join(result.assumptions, " ")},
            {"warnings", cells.front()},
            {"warning_codes", cells.back()}};
}

}  // namespace

// A row for each site, which repeats its result's figures; one row for a result with none.
std::string render_csv(const Report& report, const Style& /*style*/, const Shown& /*shown*/) {
    Table table;
    for (const NamedCells& cells : {result_cells({}), site_cells({}), caveat_cells({}, {})}) {
        for (const auto& cell : cells) table.columns.push_back({std::string(cell.first)});
    }
    std::vector<Warning> common = report.warnings;
    for (const Failure& failure : report.failures)
        common.push_back({"launch_failed", failure_sentence(failure)});
    if (report.results.empty() && !common.empty()) {
        std::vector<std::string>& cells = table.rows.emplace_back().cells;
        const std::vector<std::string> last = warning_cells(common);
        cells.resize(table.columns.size() - last.size());
        cells.insert(cells.end(), last.begin(), last.end());
    }
    for (const Result& result : report.results) {
        const NamedCells start = result_cells(result);
        const NamedCells end = caveat_cells(result, common);
        const auto add_row = [&](const NamedCells& middle) {
            Table::Row& row = table.rows.emplace_back();
            for (const NamedCells* cells : {&start, &middle, &end}) {
                for (const auto& cell : *cells) row.cells.push_back(cell.second);
            }
        };
        if (result.sites.empty()) add_row(NamedCells(site_cells({}).size()));
        for (const Site& site : result.sites) add_row(site_cells(site));
    }
    return to_csv(table);
}

}  // namespace warpcost::report
