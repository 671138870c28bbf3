#include "sim/runtime/pricing/glimpse.hpp"

#include <doctest/doctest.h>

#include "arch/catalogue.hpp"
#include "sim/input/input.hpp"

namespace warpcost::test {
namespace {

runtime::Glimpse glimpse_of(const std::string& formula) {
    static const Card card = find_card("h100");
    const Input input{
        .kind = Input::Kind::formula, .value = formula, .grid = "20000", .block = "256"};
    const auto glimpse = runtime::Glimpse::of(plan_launches(input).at(0).prepare(card), card, {});
    REQUIRE(glimpse);
    return *glimpse;
}

}  // namespace

TEST_CASE("a glimpse takes little of a launch, and sees no change in what costs the same") {
    const runtime::Glimpse plain = glimpse_of("out[i] = in[i]");
    CHECK(plain.simulated_share() < 0.1);
    CHECK(plain.resembles(glimpse_of("out[i] = in[i + 4096]")));
}

TEST_CASE("a glimpse sees an offset, a stride, and reuse between blocks") {
    const runtime::Glimpse plain = glimpse_of("out[i] = in[i]");
    CHECK_FALSE(plain.resembles(glimpse_of("out[i] = in[i + 1]")));
    CHECK_FALSE(plain.resembles(glimpse_of("out[i] = in[2 * i]")));
    CHECK_FALSE(plain.resembles(glimpse_of("out[i] = in[i % 1024]")));
}

}  // namespace warpcost::test
