#include "sim/report/counters.hpp"

namespace warpcost {
namespace {

SiteTotals sum_of_sites(const Totals& totals, Space space, Operation operation) {
    SiteTotals sum;
    for (const SiteTotals& site : totals.sites) {
        if (site.space != space || site.operation != operation) continue;
        sum.requests += site.requests;
        sum.cost.add(site.cost, 1);
        sum.traffic.add(site.traffic);
    }
    return sum;
}

}  // namespace

std::map<std::string, Count> counters_of(const Totals& totals) {
    CacheTraffic traffic;
    Count data_wavefronts = 0;
    for (const SiteTotals& site : totals.sites) {
        traffic.add(site.traffic);
        if (site.space != Space::constant) data_wavefronts += site.cost.data_wavefronts;
    }
    const SiteTotals loads = sum_of_sites(totals, Space::global, Operation::load);
    const SiteTotals stores = sum_of_sites(totals, Space::global, Operation::store);
    const SiteTotals atomics = sum_of_sites(totals, Space::global, Operation::atomic);
    const SiteTotals reductions = sum_of_sites(totals, Space::global, Operation::reduction);
    const SiteTotals shared_loads = sum_of_sites(totals, Space::shared, Operation::load);
    const SiteTotals shared_stores = sum_of_sites(totals, Space::shared, Operation::store);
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
        {"local_load_sectors", sum_of_sites(totals, Space::local, Operation::load).cost.sectors},
        {"local_store_sectors", sum_of_sites(totals, Space::local, Operation::store).cost.sectors},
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
        {"ptx_warp_instructions", totals.ptx_warp_instructions},
    };
}

Bytes useful_global_bytes(const Totals& totals) {
    Bytes useful;
    for (const SiteTotals& site : totals.sites) {
        if (site.space == Space::global) useful += Bytes(site.cost.useful_bytes);
    }
    return useful;
}

}  // namespace warpcost
