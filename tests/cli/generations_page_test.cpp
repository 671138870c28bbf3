#include "tests/cli/program.hpp"

namespace warpcost {
namespace {

std::string fenced_block(const std::string& page, const std::string& language) {
    const std::string fence = "```" + language + "\n";
    const std::size_t start = page.find(fence);
    REQUIRE(start != std::string::npos);
    const std::string rest = page.substr(start + fence.size());
    return std::string(trim(rest.substr(0, rest.find("```"))));
}

TEST_CASE("the table on the page about generations is the one that its command prints") {
    const std::string page = read_text(WARPCOST_SOURCE_DIR "/docs/generations.md");
    const std::string printed = text_of(fenced_block(page, "sh"));
    INFO(printed);
    CHECK(contains(printed, fenced_block(page, "text")));
}

}  // namespace
}  // namespace warpcost
