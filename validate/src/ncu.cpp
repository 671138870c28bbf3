#include "validate/src/ncu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "validate/src/sheet_numbers.hpp"

namespace warpcost::validate {
namespace {

constexpr std::string_view ncu_card_metric = "device__attribute_display_name";

const gpu::Counter* counter_called(std::string_view name) {
    const std::string metric = lower_case(name);
    const auto is_it = [&](const gpu::Counter& counter) {
        return metric == counter.metric || (counter.label != nullptr && name == counter.label) ||
               (counter.other_metric != nullptr && metric == counter.other_metric);
    };
    if (is_it(gpu::duration_counter)) return &gpu::duration_counter;
    const auto* found = std::ranges::find_if(gpu::counters, is_it);
    return found == gpu::counters.end() ? nullptr : found;
}

/// What one of the unit is in seconds, bytes, hertz or things. Its prefixes are decimal.
std::optional<double> scale_of(std::string_view unit) {
    static const std::map<std::string_view, double> scales{
        {"", 1},        {"%", 1},        {"sector", 1},     {"request", 1},    {"inst", 1},
        {"cycle", 1},   {"register", 1}, {"thread", 1},     {"byte", 1},       {"Kbyte", 1e3},
        {"Mbyte", 1e6}, {"Gbyte", 1e9},  {"Tbyte", 1e12},   {"hz", 1},         {"Khz", 1e3},
        {"Mhz", 1e6},   {"Ghz", 1e9},    {"s", 1},          {"ms", 1e-3},      {"us", 1e-6},
        {"ns", 1e-9},   {"second", 1},   {"msecond", 1e-3}, {"usecond", 1e-6}, {"nsecond", 1e-9}};
    const std::size_t slash = std::min(unit.find('/'), unit.size());
    const auto above = scales.find(unit.substr(0, slash));
    const auto below = scales.find(unit.substr(std::min(slash + 1, unit.size())));
    if (above == scales.end() || below == scales.end()) return std::nullopt;
    return above->second / below->second;
}

/// Sectors, bytes and nanoseconds come in whole numbers; megabytes and microseconds do not.
bool is_whole_in(std::string_view metric, std::string_view unit) {
    const gpu::Counter* counter = counter_called(metric);
    if (counter == &gpu::duration_counter) return scale_of(unit) == scale_of("ns");
    return counter != nullptr && counter->is_whole() && scale_of(unit) == 1;
}

/// "tile<float, 32>" for "void tile<float, 32>(const T1 *, int)".
std::string kernel_in(std::string_view signature) {
    if (signature.starts_with("void ")) signature.remove_prefix(5);
    if (!signature.ends_with(')')) return std::string(signature);
    int depth = 0;
    for (std::size_t at = signature.size(); at-- > 0;) {
        depth += signature[at] == ')' ? 1 : 0;
        if (signature[at] == '(' && --depth == 0) return std::string(signature.substr(0, at));
    }
    return std::string(signature);
}

class NcuReader {
public:
    NcuReader(const csv::Sheet& sheet, const std::vector<std::size_t>& value_columns,
              const SheetNumbers::IsWhole& is_whole)
        : sheet_(sheet), numbers_(sheet, value_columns, is_whole) {}

    /// Units have no launch, nor have the tool's and the program's own lines.
    bool is_launch(const csv::Row& row) const {
        return !row.at(kernel_).empty() && try_parse_number(row.at(id_)).has_value();
    }

    void take(const csv::Row& row, std::string_view metric, std::string_view unit,
              std::size_t value_column) {
        if (metric == ncu_card_metric) recording.device.name = row.at(value_column);
        const gpu::Counter* counter = counter_called(metric);
        if (counter == nullptr) return;
        const std::optional<double> value = numbers_.at(row, value_column);
        if (!value) return;
        const bool is_time = counter == &gpu::duration_counter;
        const std::optional<double> scale = scale_of(unit);
        if (!scale || (is_time && unit.empty())) {
            sheet_.fail(row, fmt::format("`{}` has the unit `{}`, which is not known; run ncu with "
                                         "--print-units base",
                                         metric, unit));
        }
        gpu::Measurement& measurement = record_of(row).measurement;
        if (!is_time) {
            measurement.counters[counter->column] = *value * *scale;
        } else if (*value > 0) {
            measurement.time = Seconds(*value * *scale);
        }
    }

    Recording recording;

private:
    Record& record_of(const csv::Row& row) {
        const std::string key =
            fmt::format("{} {} {}", row.at(process_), row.at(id_), row.at(kernel_));
        const auto entry = positions_.try_emplace(key, recording.records.size());
        if (entry.second) {
            const std::string origin = fmt::format("{}:{}", sheet_.file, row.line);
            const auto shape = [&](std::string_view title) -> std::optional<Dim3> {
                const std::string_view cell = row.at(sheet_.column(title));
                if (cell.empty()) return std::nullopt;
                return parse_dim3(cell, fmt::format("{}: {}", origin, title));
            };
            recording.records.push_back({.launch = {.kernel = kernel_in(row.at(kernel_)),
                                                    .grid = shape("Grid Size"),
                                                    .block = shape("Block Size")},
                                         .measurement = {.method = "ncu"},
                                         .origin = origin});
        }
        return recording.records[entry.first->second];
    }

    const csv::Sheet& sheet_;
    SheetNumbers numbers_;
    std::size_t id_ = sheet_.column("ID");
    std::size_t process_ = sheet_.column("Process ID");
    std::size_t kernel_ = sheet_.column(ncu_kernel_column);
    std::map<std::string, std::size_t> positions_;
};

Recording read_details_page(const csv::Sheet& sheet) {
    const std::size_t metric = sheet.column("Metric Name");
    const std::size_t unit = sheet.column("Metric Unit");
    const std::size_t value = sheet.column("Metric Value");
    NcuReader reader(sheet, {value}, [&](const csv::Row& row, std::size_t) {
        return is_whole_in(row.at(metric), row.at(unit));
    });
    for (const csv::Row& row : sheet.rows) {
        if (reader.is_launch(row)) reader.take(row, row.at(metric), row.at(unit), value);
    }
    return std::move(reader.recording);
}

Recording read_raw_page(const csv::Sheet& sheet) {
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < sheet.header.cells.size(); ++i) {
        if (contains(sheet.header.at(i), "__")) columns.push_back(i);
    }
    // Each row has the units that were named last above it.
    std::map<const csv::Row*, const csv::Row*> units_of;
    const csv::Row* units = nullptr;
    for (const csv::Row& row : sheet.rows) {
        if (row.cells.size() > 1 && row.at(sheet.column("ID")).empty()) units = &row;
        units_of[&row] = units;
    }
    NcuReader reader(sheet, columns, [&](const csv::Row& row, std::size_t column) {
        const csv::Row* own = units_of.at(&row);
        return own != nullptr && is_whole_in(sheet.header.at(column), own->at(column));
    });
    for (const csv::Row& row : sheet.rows) {
        if (!reader.is_launch(row)) continue;
        units = units_of.at(&row);
        if (units == nullptr) sheet.fail(row, "the row of units below the titles is missing");
        for (const std::size_t i : columns) reader.take(row, sheet.header.at(i), units->at(i), i);
    }
    return std::move(reader.recording);
}

}  // namespace

Recording read_ncu(const csv::Sheet& sheet) {
    const bool details = sheet.column("Metric Name") != csv::Sheet::absent;
    return details ? read_details_page(sheet) : read_raw_page(sheet);
}

}  // namespace warpcost::validate
