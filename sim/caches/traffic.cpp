#include "sim/caches/traffic.hpp"

namespace warpcost {

void CacheTraffic::add(const CacheTraffic& other) {
    using T = CacheTraffic;
    for (Count T::*field : {&T::tag_wavefronts, &T::l1_hit_sectors, &T::l2_read_requests,
                            &T::l2_read_sectors, &T::l2_read_hit_sectors, &T::l2_write_requests,
                            &T::l2_write_sectors, &T::l2_atomic_requests, &T::l2_atomic_sectors,
                            &T::l2_fabric_sectors, &T::dram_read_bytes, &T::dram_write_bytes}) {
        this->*field += other.*field;
    }
}

}  // namespace warpcost
