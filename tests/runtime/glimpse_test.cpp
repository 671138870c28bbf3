#include "runtime/pricing/glimpse.hpp"

#include <doctest/doctest.h>

#include <numeric>

#include "arch/catalogue.hpp"
#include "frontend/input.hpp"

namespace warpcost::test {
namespace {

const Card& h100() {
    static const Card card = find_card("h100");
    return card;
}

Launch launch_of(const std::string& formula, const std::string& grid = "20000") {
    const Input input{.kind = Input::Kind::formula, .value = formula, .grid = grid, .block = "256"};
    return plan_launches(input).at(0).prepare(h100());
}

runtime::Glimpse glimpse_of(const Launch& launch) {
    const auto glimpse = runtime::Glimpse::of(launch, h100(), {});
    REQUIRE(glimpse);
    return *glimpse;
}

runtime::Glimpse glimpse_of(const std::string& formula) { return glimpse_of(launch_of(formula)); }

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

TEST_CASE("a glimpse sees a band of the grid that its sample does not hold") {
    CHECK_FALSE(glimpse_of("out[i] = in[i]")
                    .resembles(glimpse_of("out[i] = in[i / 32768 == 50 ? 32 * i : i]")));
}

TEST_CASE("a glimpse sees a change of one element in the data that steer, and in no others") {
    Launch launch = launch_of("out[i] = in[index[i]]", "4096");
    std::map<std::string, std::vector<int>> memory;
    for (Buffer& buffer : launch.buffers) {
        std::vector<int>& words = memory[buffer.name];
        words.resize(Count{4096} * 256);
        std::iota(words.begin(), words.end(), 0);
        buffer.contents = HostMemory{reinterpret_cast<std::byte*>(words.data())};
        buffer.size = Bytes(words.size() * sizeof(int));
        buffer.open_ended = false;
    }
    const runtime::Glimpse before = glimpse_of(launch);
    memory.at("in")[333333] = 0;
    CHECK(before.resembles(glimpse_of(launch)));
    memory.at("index")[333333] = 0;
    CHECK_FALSE(before.resembles(glimpse_of(launch)));
}

}  // namespace warpcost::test
