#include "report/csv/sheet.hpp"

#include <doctest/doctest.h>

namespace warpcost::csv {
namespace {

using Cells = std::vector<std::string>;

TEST_CASE("any text that is written to a sheet reads back as itself") {
    const Cells cells{"a,b;c", "say \"hi\"", "two\n\nlines", "=1+1", "-5", "", "é"};
    const Sheet sheet = read_sheet("case,b,c,d,e,f,g\n" + line_of(cells) + "next", "f", "case");
    REQUIRE(sheet.rows.size() == 2);
    CHECK(sheet.rows[0].cells == cells);
    CHECK(sheet.rows[1].line == 5);
}

TEST_CASE("a sheet is read below a title, with any separator and empty rows") {
    const Sheet sheet =
        read_sheet("Results\n\nCase\tx\ty\n\n\t\t\n5\" disk\t\t \"1,5\"\n", "f", "case");
    REQUIRE(sheet.rows.size() == 1);
    CHECK(sheet.rows[0].cells == Cells{"5\" disk", "", "1,5"});
    CHECK(sheet.rows[0].line == 6);
}

TEST_CASE("a stray quote swallows no row") {
    for (const char* rows : {"\"a,1\nb,2\n", "\"a,1\n\"b\",2\n"}) {
        CHECK_THROWS_WITH(read_sheet(std::string("case,x\n") + rows, "f", "case"),
                          doctest::Contains("f:2: a quote is never closed"));
    }
}

}  // namespace
}  // namespace warpcost::csv
