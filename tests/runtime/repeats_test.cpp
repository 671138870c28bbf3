#include "runtime/device/prediction/history.hpp"
#include "tests/runtime/running.hpp"

#include <algorithm>

namespace warpcost::test {
namespace {

/// Kernels of the form `out = in + amount`, on one byte, which count how often they really run.
class Adder {
public:
    runtime::Allocation* allocate() {
        return memory_.allocate(Bytes(1), runtime::MemoryKind::device);
    }

    void launch(runtime::Allocation* out, runtime::Allocation* in, int amount) {
        runtime::LaunchHistory& history = histories_[{out, in, amount}];
        if (history.replay(memory_)) return;
        history.before_execution(memory_);
        *out->bytes() = static_cast<std::byte>(static_cast<int>(*in->bytes()) + amount);
        history.after_execution({&in, 1}, {&out, 1}, "", snapshots_);
        ++executions;
    }

    int executions = 0;

private:
    runtime::Memory memory_{Bytes(100)};
    runtime::Snapshots snapshots_{Bytes(100)};
    std::map<std::tuple<void*, void*, int>, runtime::LaunchHistory> histories_;
};

Count gathered_sectors(const Result& result) {
    const auto site = std::ranges::find(result.sites, "in", &Site::buffer);
    REQUIRE(site != result.sites.end());
    return site->cost.sectors;
}

}  // namespace

TEST_CASE("a launch on unchanged inputs is executed once") {
    Adder adder;
    auto* in = adder.allocate();
    auto* out = adder.allocate();
    for (int k = 0; k < 100; ++k) adder.launch(out, in, 3);
    CHECK(adder.executions == 1);
    CHECK(*out->bytes() == std::byte{3});
}

TEST_CASE("a cycle that overwrites its own results is executed twice") {
    Adder adder;
    auto* in = adder.allocate();
    auto* out = adder.allocate();
    for (int k = 0; k < 100; ++k) {
        adder.launch(out, in, 3);
        adder.launch(out, out, 10);
    }
    CHECK(adder.executions == 4);
    CHECK(*out->bytes() == std::byte{13});
    adder.launch(out, in, 3);
    CHECK(*out->bytes() == std::byte{3});
}

TEST_CASE("a launch that changes its own input is never skipped") { passing("accumulation"); }
TEST_CASE("a set in the middle of a cycle changes its results") { passing("cycle"); }
TEST_CASE("the host's writes to managed and pinned memory count as changes") {
    passing("host_writes");
}

TEST_CASE("a gather's cost follows its index") {
    const Report report = passing("changing_index", {"--kernel", "gather"});
    REQUIRE(report.results.size() == 8);
    for (int k = 0; k < 8; ++k) CHECK(gathered_sectors(report.results[k]) == (k < 4 ? 4 : 32));
}

TEST_CASE("a set that is larger than L2 flushes it") {
    const Report report = passing("flushes", {"--gpu", "t4"});
    CHECK(report.results.at(3).counter("dram_read_bytes") == 0);
    CHECK(report.results.at(7).counter("dram_read_bytes") == 4096);
}

TEST_CASE("caches stay warm between launches, unless --cold") {
    const Report warm = passing("timed_launches");
    CHECK(warm.results.front().counter("dram_read_bytes") == 4 << 16);
    CHECK(warm.results.back().counter("dram_read_bytes") == 0);
    CHECK(passing("timed_launches", {"--cold"}).results.back().counter("dram_read_bytes") ==
          4 << 16);
}

}  // namespace warpcost::test
