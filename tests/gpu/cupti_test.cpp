// Against NVIDIA's own CUPTI, whose host API needs no GPU.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "gpu/cuda/profiler.hpp"
#include "gpu/measurement.hpp"

namespace warpcost::gpu {
namespace {

constexpr bool lacks_cupti = std::string_view(WARPCOST_CUPTI).ends_with("NOTFOUND");

std::vector<std::string> columns_lost_on(const Library& library, const char* chip) {
    std::vector<const char*> metrics;
    std::map<const char*, std::string> columns;
    for (const Counter& counter : counters) {
        for (const char* name : {counter.metric, counter.other_metric}) {
            if (counter.is_profiled && name != nullptr)
                columns[metrics.emplace_back(name)] = counter.column;
        }
    }
    std::vector<std::string> lost;
    lost.reserve(columns.size());
    for (const auto& [name, column] : columns) lost.push_back(column);
    for (const char* name : metrics_of_chip(library, {.chip = chip}, metrics))
        std::erase(lost, columns.at(name));
    return lost;
}

TEST_CASE("a chip loses no counter but the one that it lacks" * doctest::skip(lacks_cupti)) {
    const Library real(std::vector<std::string>{WARPCOST_CUPTI}, "CUPTI does not load");
    CHECK(columns_lost_on(real, "GH100").empty());
    // The L2 of a T4, an RTX 30, an RTX 40 and an RTX 50 has one partition.
    for (const char* chip : {"TU104", "GA102", "AD102", "GB202"}) {
        INFO(std::string(chip));
        CHECK(columns_lost_on(real, chip) == std::vector<std::string>{"l2_fabric_sectors"});
    }
}

}  // namespace
}  // namespace warpcost::gpu
