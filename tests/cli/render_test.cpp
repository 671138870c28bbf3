#include <doctest/doctest.h>

#include <algorithm>

#include "base/text/text.hpp"
#include "cli/options/arguments.hpp"
#include "report/html/page.hpp"
#include "report/streams/progress.hpp"
#include "report/svg/plot.hpp"
#include "report/table.hpp"

namespace warpcost::cli {
namespace {

using namespace report;

TEST_CASE("a table aligns its columns, and drops the empty ones") {
    const Table table{{{"name", Table::Align::left}, {"unused"}, {"n"}},
                      {{{"é", "", "10"}}, {{"b", "", "7"}}}};
    CHECK(to_text(table, {}, 0) == "name   n\né     10\nb      7\n");
}

TEST_CASE("a cell too wide for the page wraps, and loses nothing") {
    const std::string text = to_text({{{""}, {""}}, {{{"key", std::string(250, 'x')}}}}, {});
    CHECK(std::ranges::count(text, 'x') == 250);
    for (const std::string_view line : split(text, '\n')) CHECK(line.size() <= page_columns);
}

TEST_CASE("the user's text cannot steer a terminal, a page or a spreadsheet") {
    const Table table{{{"a"}}, {{{"=1+<b>\x1b[2J"}}}};
    CHECK(!contains(to_text(table, {}), "\x1b"));
    CHECK(contains(to_html(table), "=1+&lt;b&gt;?[2J"));
    CHECK(contains(to_csv(table), "'=1+"));
    CHECK(escaped("caf\xe9 café") == "caf? café");
}

TEST_CASE("a plot leaves out what a logarithmic axis cannot show") {
    const std::string svg =
        to_svg(Plot{.y = {"time", true}, .series = {{"s", {{1, 0, "zero"}, {2, 5, "five"}}}}});
    CHECK(contains(svg, "five"));
    CHECK(!contains(svg, "zero"));
    CHECK(!contains(to_svg(Plot{}), "nan"));
}

TEST_CASE("progress gives the time left at the pace so far") {
    CHECK(progress_line("simulating", 0.25, Seconds(4)) ==
          "simulating #####............... 25%, 12 s left");
    CHECK(!contains(progress_line("simulating", 0, Seconds(4)), "left"));
}

TEST_CASE("commas inside a template's arguments separate nothing") {
    CHECK(split_list("a, tile<float, 32>,1<<4,b") ==
          std::vector<std::string>{"a", "tile<float, 32>", "1<<4", "b"});
}

}  // namespace
}  // namespace warpcost::cli
