#include <doctest/doctest.h>

#include "base/error.hpp"
#include "base/system/yaml_file.hpp"
#include "base/text/numbers.hpp"
#include "base/text/yaml.hpp"

namespace warpcost {
namespace {

using doctest::Contains;

TEST_CASE("numbers are read as people type them") {
    for (const char* text : {"1048576", "1<<20", "0x100000", "1.048576e6", "2**20", "1024 * 1024",
                             "1_048_576", "(1<<21)/2", "1048577-1", "1048576ul"}) {
        CHECK_MESSAGE(parse_count(text, "n") == 1048576, std::string(text));
    }
    CHECK(parse_count("18446744073709551615", "n") == ~std::uint64_t{0});
    CHECK(parse_integer("-9223372036854775807", "n") == -9223372036854775807);
    CHECK(parse_real("0.5f", "x") == 0.5);
    CHECK(parse_bytes("48 KiB", "s") == Bytes(49152));
    CHECK(parse_bytes("0x1b", "s") == Bytes(27));
}

TEST_CASE("a number that is not what it should be is refused with the cause") {
    CHECK_THROWS_WITH_AS(parse_count("1<<64", "--grid"), Contains("--grid: `1<<64` is too large"),
                         InputError);
    CHECK_THROWS_WITH(parse_count("-1", "n"), Contains("too small"));
    CHECK_THROWS_WITH(parse_count("1.5", "n"), Contains("not a whole number"));
    CHECK_THROWS_WITH(parse_count("1,000", "n"), Contains("no comma"));
    for (const char* text : {"", "1/0", "12abc", "(1", "0x", "1 2"})
        CHECK_FALSE(try_parse_number(text));
}

TEST_CASE("extents are read with commas, an x or brackets") {
    for (const char* text : {"32,8", "32x8", "32X8x1", "0x20x8", "(32, 8)", "((32), (8))",
                             "(16)*(2),8", "dim3(32,8,1)", "{32,8}", "32×8"}) {
        CHECK_MESSAGE(parse_dim3(text, "b") == (Dim3{32, 8}), std::string(text));
    }
    CHECK(parse_dim3("10x10", "b") == Dim3{10, 10});
    CHECK_THROWS_WITH(parse_dim3("32,16,0", "b"), Contains("an unused axis is 1"));
    CHECK_THROWS_WITH(parse_dim3("1,024", "b"), Contains("commas separate"));
    CHECK_THROWS_WITH(parse_dim3("1<<32", "b"), Contains("too large"));
}

TEST_CASE("text is UTF-8 with any line ending, and a bad byte is replaced") {
    using namespace std::string_view_literals;
    for (const char* bytes : {"a\né", "\uFEFFa\r\né", "a\ré"})
        CHECK(normalise_text(bytes) == "a\né");
    CHECK(normalise_text("caf\xE9\n") == "caf\uFFFD\n");
    CHECK(normalise_text("ab\0c"sv) == "ab\0c"sv);
}

TEST_CASE("a file whose figures would change is refused, with the remedy") {
    using namespace std::string_view_literals;
    for (const std::string_view bytes : {"\xFF\xFEx\0"sv, "\0x\0y"sv})
        CHECK_THROWS_WITH(normalise_text(bytes, "m.csv"),
                          "m.csv is UTF-16 or not text; save it as UTF-8");
    CHECK_THROWS_WITH(parse_dim3(normalise_text("32\xD7 8"), "block"),
                      Contains("save the file as UTF-8"));
}

TEST_CASE_FIXTURE(TemporaryFolder, "YAML may be UTF-16") {
    using namespace std::string_view_literals;
    write_file(path() / "f.yaml", "\xFF\xFEx\0:\0 \0\xE9\0\r\0\n\0"sv);
    CHECK(yaml::load(path() / "f.yaml").at("x").text() == "é");
}

TEST_CASE("YAML values know their file, line and key") {
    const yaml::Node root =
        yaml::parse("base: &b {x: 1, y: 2}\nlist:\n  - {<<: *b, y: no}\n", "f.yaml");
    const yaml::Node& item = root.at("list").items().at(0);
    CHECK(item.at("x").count() == 1);
    CHECK_FALSE(item.at("y").boolean());
    CHECK_THROWS_WITH(item.at("y").count(), Contains("f.yaml:3: list[0].y: `no` is not a number"));
    CHECK_THROWS_WITH(root.allow_only({"base", "lists"}),
                      Contains("f.yaml:2: list: unknown key; did you mean `lists`?"));
}

TEST_CASE("YAML that is ambiguous or unbounded is refused") {
    CHECK_THROWS_WITH(yaml::parse("a: 1\na: 2", "f"), Contains("f:2: `a` is given twice"));
    CHECK_THROWS_WITH(yaml::parse("a: 1\n---\na: 2", "f"), Contains("second document"));
    CHECK_THROWS_AS(yaml::parse("a: &x [*x]", "f"), InputError);
    CHECK_THROWS_AS(yaml::parse(std::string(100, '[') + std::string(100, ']'), "f"), InputError);
    CHECK_THROWS_AS(yaml::parse(",", "f"), InputError);
    std::string bomb = "k0: &k0 " + std::string(1000, 'x') + "\n";
    for (int k = 1; k < 20; ++k)
        bomb += fmt::format("k{0}: &k{0} [*k{1}, *k{1}, *k{1}, *k{1}]\n", k, k - 1);
    CHECK_THROWS_WITH(yaml::parse(bomb, "f"), Contains("too many values"));
}

TEST_CASE("quoted text reads back as itself") {
    for (const std::string text : {"plain", "", "null", "a: b, [c]", "\"\\\n\té", "- x", "#"}) {
        CHECK(yaml::parse("[" + yaml::quote(text) + "]", "f").items().at(0).text() == text);
    }
}

}  // namespace
}  // namespace warpcost
