#include "arch/timing.hpp"

#include "arch/field.hpp"

namespace warpcost {

// Each needs a value in generations/common.yaml.
std::vector<Field> fields_of(Timing& timing) {
    return {
        {"timing.l1_latency", &timing.l1_latency},
        {"timing.l2_latency", &timing.l2_latency},
        {"timing.dram_latency", &timing.dram_latency},
        {"timing.dram_efficiency", &timing.dram_efficiency, fraction},
        {"timing.launch_cost", &timing.launch_cost, zero_or_more},
    };
}

}  // namespace warpcost
