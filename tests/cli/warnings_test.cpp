// Guesses and warnings reach the user, whatever the command and the format.
#include <fmt/format.h>

#include "program.hpp"
#include "report/csv/sheet.hpp"

namespace warpcost {
namespace {

void check_both_are_told(const std::string& line, const std::string& format) {
    CAPTURE(line);
    CAPTURE(format);
    const ProcessResult run = shell(line + " -o r --format " + format + " > /dev/null; cat r");
    for (const std::string& text : {run.output, run.errors}) {
        CHECK(says(text, "--grid 1"));
        CHECK(says(text, "was given no contents"));
    }
}

TEST_CASE("a report in a file has the guesses and the warnings, and so has standard error") {
    for (const std::string command : {"predict", "explain", "compare", "sweep --vary l1=on,off"}) {
        for (const std::string format : {"text", "json", "csv", "html", "svg", "diagnostics"})
            check_both_are_told(
                fmt::format("{}warpcost {}{} --block 32", with_scatter, command, scatter), format);
    }
    for (const std::string format : {"text", "json", "csv", "html", "svg"}) {
        check_both_are_told(fmt::format("{}printf 'case,load_requests\\nk,1\\n' > m.csv; warpcost "
                                        "validate --measured m.csv --block 32{}",
                                        with_scatter, scatter),
                            format);
    }
}

TEST_CASE("standard error repeats the warnings of a sheet, but not those of text or JSON") {
    const std::string line = with_scatter + "warpcost" + scatter + one_warp + " --format ";
    CHECK(says(shell(line + "csv").errors, "was given no contents"));
    CHECK(shell(line + "text").errors.empty());
    CHECK(shell(line + "json").errors.empty());
}

TEST_CASE("the CSV's warnings follow its other columns, on one line") {
    const std::string text =
        text_of(with_scatter + "warpcost" + scatter + one_warp + " -o R.CSV; cat R.CSV");
    CHECK(contains(text, ",dram_write_bytes,text,assumptions,warnings,warning_codes\n"));
    CHECK(std::ranges::count(text, '\n') == 3);
    const csv::Sheet sheet = csv::read_sheet(text, "R.CSV", "case");
    CHECK(sheet.rows.at(1).at(sheet.column("warning_codes")) == "contents_assumed");
}

TEST_CASE("a picture names the launches that it lacks, and markup in them stays text") {
    const ProcessResult run =
        shell("warpcost compare -e 'a[i]' -e 'a[i<b>/0]' --format svg" + one_warp);
    CHECK(says(run.output, "No result for a[i&lt;b&gt;/0]"));
}

TEST_CASE("a validation report says that its card was assumed") {
    const std::string line =
        "printf 'case,load_sectors\\na[i],4\\n' > m.csv; warpcost validate -e 'a[i]' --measured "
        "m.csv" +
        one_warp;
    for (const std::string format : {"json", "csv"})
        CHECK(says(text_of(fmt::format("{} --format {}", line, format)), "card_assumed"));
    for (const std::string format : {"html", "svg"})
        CHECK(says(text_of(fmt::format("{} --format {}", line, format)), "name no card"));
}

}  // namespace
}  // namespace warpcost
