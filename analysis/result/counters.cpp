#include "analysis/result/counters.hpp"

namespace warpcost {

std::map<std::string, Count> counters_of(const Result& result, Count ptx_warp_instructions) {
    CacheTraffic traffic;
    Count data_wavefronts = 0;
    for (const Site& site : result.sites) {
        traffic.add(site.traffic);
        if (site.space != Space::constant && !site.is_bulk)
            data_wavefronts += site.cost.data_wavefronts;
    }
    const Site loads = result.total(Space::global, Operation::load);
    const Site stores = result.total(Space::global, Operation::store);
    const Site atomics = result.total(Space::global, Operation::atomic);
    const Site reductions = result.total(Space::global, Operation::reduction);
    const Site shared_loads = result.total(Space::shared, Operation::load);
    const Site shared_stores = result.total(Space::shared, Operation::store);
    return {
        {"load_requests", loads.requests},
        {"load_sectors", loads.cost.sectors},
        {"load_transactions", loads.cost.transactions},
        {"load_bytes", loads.cost.bytes},
        {"store_requests", stores.requests},
        {"store_sectors", stores.cost.sectors},
        {"store_transactions", stores.cost.transactions},
        {"store_bytes", stores.cost.bytes},
        {"atom_requests", atomics.requests},
        {"atom_sectors", atomics.cost.sectors},
        {"red_requests", reductions.requests},
        {"red_sectors", reductions.cost.sectors},
        {"local_load_sectors", result.total(Space::local, Operation::load).cost.sectors},
        {"local_store_sectors", result.total(Space::local, Operation::store).cost.sectors},
        {"shared_load_instructions", shared_loads.requests},
        {"shared_load_wavefronts", shared_loads.cost.transactions},
        {"shared_store_wavefronts", shared_stores.cost.transactions},
        {"l1_load_hit_sectors", loads.traffic.l1_hit_sectors},
        {"l1_tag_load_wavefronts", loads.traffic.tag_wavefronts},
        {"l1_data_wavefronts", data_wavefronts},
        {"l2_read_requests", traffic.l2_read_requests},
        {"l2_read_sectors", traffic.l2_read_sectors},
        {"l2_read_hit_sectors", traffic.l2_read_hit_sectors},
        {"l2_write_requests", traffic.l2_write_requests},
        {"l2_write_sectors", traffic.l2_write_sectors},
        {"l2_atomic_requests", traffic.l2_atomic_requests},
        {"l2_atomic_sectors", traffic.l2_atomic_sectors},
        {"l2_fabric_sectors", traffic.l2_fabric_sectors},
        {"dram_read_bytes", traffic.dram_read_bytes},
        {"dram_write_bytes", traffic.dram_write_bytes},
        {"ptx_warp_instructions", ptx_warp_instructions},
    };
}

}  // namespace warpcost
