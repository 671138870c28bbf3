#include "sim/timing/demand.hpp"

#include <array>

namespace warpcost {

std::span<const DemandField> demand_fields() {
    static constexpr auto fields = std::to_array<DemandField>({
        {"blocks", &Demand::blocks},
        {"warps_per_block", &Demand::warps_per_block},
        {"blocks_per_sm", &Demand::blocks_per_sm},
        {"busiest_sm_share", &Demand::busiest_sm_share},
        {"warm", &Demand::warm},
        {"instructions", &Demand::instructions},
        {"alu_instructions", &Demand::alu_instructions},
        {"fma_instructions", &Demand::fma_instructions},
        {"half_instructions", &Demand::half_instructions},
        {"fp64_instructions", &Demand::fp64_instructions},
        {"special_instructions", &Demand::special_instructions},
        {"shuffle_instructions", &Demand::shuffle_instructions},
        {"tensor_instructions", &Demand::tensor_instructions},
        {"warpgroup_products", &Demand::warpgroup_products},
        {"memory_instructions", &Demand::memory_instructions},
        {"barrier_instructions", &Demand::barrier_instructions},
        {"l1_data_wavefronts", &Demand::l1_data_wavefronts},
        {"l1_tag_wavefronts", &Demand::l1_tag_wavefronts},
        {"shared_wavefronts", &Demand::shared_wavefronts},
        {"shared_atomic_wavefronts", &Demand::shared_atomic_wavefronts},
        {"shared_float_wavefronts", &Demand::shared_float_wavefronts},
        {"constant_replays", &Demand::constant_replays},
        {"texture_requests", &Demand::texture_requests},
        {"l1_miss_requests", &Demand::l1_miss_requests},
        {"l1_miss_sectors", &Demand::l1_miss_sectors},
        {"remote_sectors", &Demand::remote_sectors},
        {"l2_read_requests", &Demand::l2_read_requests},
        {"l2_read_sectors", &Demand::l2_read_sectors},
        {"l2_write_requests", &Demand::l2_write_requests},
        {"l2_write_sectors", &Demand::l2_write_sectors},
        {"l2_partial_write_requests", &Demand::l2_partial_write_requests},
        {"l2_partial_write_sectors", &Demand::l2_partial_write_sectors},
        {"l2_atomic_requests", &Demand::l2_atomic_requests},
        {"l2_atomic_sectors", &Demand::l2_atomic_sectors},
        {"l2_fabric_reads", &Demand::l2_fabric_reads},
        {"l2_fabric_sectors", &Demand::l2_fabric_sectors},
        {"l2_fabric_atomic_sectors", &Demand::l2_fabric_atomic_sectors},
        {"hot_slice_sectors", &Demand::hot_slice_sectors},
        {"hot_float_passes", &Demand::hot_float_passes},
        {"dram_read_bytes", &Demand::dram_read_bytes},
        {"dram_write_bytes", &Demand::dram_write_bytes},
        {"dram_line_reads", &Demand::dram_line_reads},
        {"dram_line_writes", &Demand::dram_line_writes},
        {"dram_read_opens", &Demand::dram_read_opens},
        {"dram_write_opens", &Demand::dram_write_opens},
        {"busiest_partition_bytes", &Demand::busiest_partition_bytes},
        {"chain_cycles", &Demand::chain_cycles},
        {"chain_trips", &Demand::chain_trips},
        {"chain_spread", &Demand::chain_spread},
        {"longest_chain_ratio", &Demand::longest_chain_ratio},
        {"dram_trip_share", &Demand::dram_trip_share},
        {"far_trip_share", &Demand::far_trip_share},
    });
    static_assert(sizeof(Demand) == fields.size() * sizeof(double), "list every member");
    return fields;
}

}  // namespace warpcost
