#include <fmt/core.h>

#include "base/text/text.hpp"
#include "cli/output/table.hpp"
#include "cli/render/views/views.hpp"

namespace warpcost::cli {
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

}  // namespace

std::string results_csv(const Report& report) {
    Table table;
    for (const NamedCells& cells : {result_cells({}), site_cells({})}) {
        for (const auto& cell : cells) table.columns.push_back({std::string(cell.first)});
    }
    for (const Result& result : report.results) {
        Table::Row start;
        for (auto& cell : result_cells(result)) start.cells.push_back(std::move(cell.second));
        if (result.sites.empty()) table.rows.push_back(start);
        for (const Site& site : result.sites) {
            Table::Row& row = table.rows.emplace_back(start);
            for (auto& cell : site_cells(site)) row.cells.push_back(std::move(cell.second));
        }
    }
    return to_csv(table);
}

}  // namespace warpcost::cli
