#include "base/text/csv.hpp"

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "base/text/text.hpp"

namespace warpcost::csv {
namespace {

bool would_run_in_spreadsheet(std::string_view cell) {
    const bool negative_number =
        cell.starts_with('-') && cell.find_first_not_of("0123456789.e-", 1) == std::string::npos;
    return cell.find_first_of("=+-@\t\r") == 0 && !negative_number;
}

std::string csv_cell(std::string_view cell) {
    std::string text = would_run_in_spreadsheet(cell) ? "'" : "";
    for (const char letter : cell) text.append(letter == '"' ? 2 : 1, letter);
    return cell.find_first_of(",;\"\n\r") == std::string::npos ? text : '"' + text + '"';
}

std::string plain_cell(std::string_view cell) {
    const std::string spaced = replace_all(cell, "\u00A0", " ");
    const std::string_view text = trim(spaced);
    const bool guarded = text.starts_with('\'') && would_run_in_spreadsheet(text.substr(1));
    return std::string(text.substr(guarded ? 1 : 0));
}

std::string title_key(std::string_view title) {
    return replace_all(replace_all(lower_case(title), " ", "_"), "-", "_");
}

/// Takes rows off the front of a text.
struct RowScanner {
    std::string_view rest;
    char separator = ',';
    int line = 1;
    bool quote_is_open = false;

    Row next_row() {
        Row row{.line = line};
        for (bool ended = false; !ended;) {
            std::string cell = quoted_part();
            const std::size_t end =
                std::min(rest.find_first_of(std::string{separator, '\n'}), rest.size());
            row.cells.push_back(plain_cell(cell.append(rest.substr(0, end))));
            ended = end == rest.size() || rest[end] == '\n';
            rest.remove_prefix(std::min(end + 1, rest.size()));
        }
        ++line;
        return row;
    }

    std::string quoted_part() {
        const std::size_t start = rest.find_first_not_of(' ');
        if (start == std::string_view::npos || rest[start] != '"') return {};
        std::string text;
        for (std::size_t at = start + 1; at < rest.size(); ++at) {
            if (rest[at] == '"' && (++at == rest.size() || rest[at] != '"')) {
                rest.remove_prefix(at);
                return text;
            }
            line += rest[at] == '\n' ? 1 : 0;
            text += rest[at];
        }
        quote_is_open = true;
        rest = {};
        return text;
    }
};

void read_rows(Sheet& sheet, std::string_view text) {
    RowScanner scanner{text, sheet.separator, sheet.header.line + 1};
    while (!scanner.rest.empty()) {
        Row row = scanner.next_row();
        if (scanner.quote_is_open)
            sheet.fail(row, "a quote is never closed; is the file cut short?");
        if (row.cells == sheet.header.cells ||
            std::ranges::all_of(row.cells, &std::string::empty)) {
            continue;
        }
        const auto titled = static_cast<std::ptrdiff_t>(sheet.header.cells.size());
        if (std::ssize(row.cells) > titled &&
            !std::all_of(row.cells.begin() + titled, row.cells.end(),
                         std::mem_fn(&std::string::empty))) {
            sheet.fail(row, fmt::format("{} cells under {} titles; put quotes around a cell that "
                                        "holds `{}`",
                                        row.cells.size(), titled, sheet.separator));
        }
        sheet.rows.push_back(std::move(row));
    }
}

}  // namespace

std::string line_of(std::span<const std::string> cells) {
    std::vector<std::string> written(cells.size());
    std::ranges::transform(cells, written.begin(), csv_cell);
    return join(written, ",") + '\n';
}

std::string_view Row::at(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
}

std::size_t Sheet::column(std::string_view title) const {
    const std::string key = title_key(title);
    std::size_t found = absent;
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
        if (header.cells[i].size() != key.size() || title_key(header.cells[i]) != key) continue;
        if (found != absent) fail(header, fmt::format("two columns are titled `{}`", title));
        found = i;
    }
    return found;
}

void Sheet::fail(const Row& row, std::string_view message) const {
    warpcost::fail("{}:{}: {}", file, row.line, message);
}

Sheet read_sheet(std::string_view text, const std::string& file, std::string_view key) {
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        for (const char separator : {',', ';', '\t', '|'}) {
            Sheet sheet{file, separator, RowScanner{line, separator, number}.next_row()};
            if (sheet.header.cells.size() < 2 || sheet.column(key) == Sheet::absent) continue;
            read_rows(sheet, text);
            return sheet;
        }
    }
    return {.file = file};
}

}  // namespace warpcost::csv
