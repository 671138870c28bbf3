#include "validate/fit/stored_demands.hpp"

#include <charconv>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/text/csv.hpp"
#include "validate/sheet_numbers.hpp"

namespace warpcost::validate {

std::string demands_to_csv(std::span<const TimedDemand> samples) {
    std::vector<std::string> cells{"format", "set", "case", "kernel", "measured_us"};
    for (const DemandField& field : demand_fields()) cells.emplace_back(field.name);
    std::string text = csv::line_of(cells);
    for (const TimedDemand& sample : samples) {
        cells = {sheet_format, sample.set, sample.case_name, sample.kernel,
                 fmt::format("{:.6g}", in_microseconds(sample.measured))};
        for (const DemandField& field : demand_fields())
            cells.push_back(fmt::format("{:.7g}", sample.demand.*field.member));
        text += csv::line_of(cells);
    }
    return text;
}

std::vector<TimedDemand> load_demands(const std::filesystem::path& file) {
    const csv::Sheet sheet = csv::read_sheet(read_text(file), file.string(), "case");
    require_known_format(sheet);
    std::vector<TimedDemand> samples;
    for (const csv::Row& row : sheet.rows) {
        const auto text = [&](std::string_view title) {
            return std::string(row.at(sheet.column(title)));
        };
        const auto number = [&](std::string_view title) {
            const std::string cell = text(title);
            double value = 0;
            if (std::from_chars(cell.data(), cell.data() + cell.size(), value).ec != std::errc{}) {
                sheet.fail(row, fmt::format("there is no number for `{}`; simulate the cases again",
                                            title));
            }
            return value;
        };
        TimedDemand& sample = samples.emplace_back(TimedDemand{
            text("set"), text("case"), text("kernel"), {}, Seconds(number("measured_us") * 1e-6)});
        for (const DemandField& field : demand_fields())
            sample.demand.*field.member = number(field.name);
    }
    return samples;
}

}  // namespace warpcost::validate
