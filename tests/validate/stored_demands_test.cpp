#include "validate/fit/stored_demands.hpp"

#include <doctest/doctest.h>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/text/text.hpp"

namespace warpcost::validate {

TEST_CASE("stored totals are written as they are read, and a later format is refused") {
    const std::string stored =
        WARPCOST_SOURCE_DIR "/validate/demands/t4/published_sdk_transpose.csv";
    const std::string text = demands_to_csv(load_demands(stored));
    CHECK(text == read_file(stored));

    const TemporaryFolder folder;
    write_file(folder.path() / "later.csv", replace_all(text, "\n1,", "\n2,"));
    CHECK_THROWS_WITH_AS(load_demands(folder.path() / "later.csv"), doctest::Contains("format 2"),
                         InputError);
}

}  // namespace warpcost::validate
