#include "runtime/api/graphs/conditions.hpp"

#include <deque>

#include "runtime/api/call.hpp"
#include "runtime/api/graphs/graph.hpp"

namespace warpcost::runtime {
namespace {

/// A handle is a position here, counting from 1.
std::deque<Condition>& all_conditions() {
    static auto* const conditions = new std::deque<Condition>;
    return *conditions;
}

}  // namespace

Condition& condition_of(std::uint64_t handle) {
    require(handle - 1 < all_conditions().size());
    return all_conditions()[handle - 1];
}

void start_conditions(const CUgraph_st& graph) {
    for (const std::uint64_t handle : graph.conditions) {
        Condition& condition = condition_of(handle);
        condition.value = condition.at_launch.value_or(condition.value);
    }
}

extern "C" cudaError_t cudaGraphConditionalHandleCreate(unsigned long long* pHandle_out,
                                                        cudaGraph_t graph,
                                                        unsigned defaultLaunchValue,
                                                        unsigned flags) {
    return call([&] {
        constexpr unsigned assigns_default = 1;
        require(flags <= assigns_default);
        CUgraph_st& owner = graph_of(graph);
        give(pHandle_out, all_conditions().size() + 1);
        Condition& made = all_conditions().emplace_back();
        if (flags == assigns_default) made.at_launch = defaultLaunchValue;
        owner.conditions.push_back(*pHandle_out);
    });
}

}  // namespace warpcost::runtime
