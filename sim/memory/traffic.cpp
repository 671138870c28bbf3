#include "sim/memory/traffic.hpp"

#include <array>

namespace warpcost {
namespace {

constexpr std::array counted_fields{
    &CacheTraffic::tag_wavefronts,      &CacheTraffic::l1_hit_sectors,
    &CacheTraffic::l2_read_requests,    &CacheTraffic::l2_read_sectors,
    &CacheTraffic::l2_read_hit_sectors, &CacheTraffic::l2_write_requests,
    &CacheTraffic::l2_write_sectors,    &CacheTraffic::l2_atomic_requests,
    &CacheTraffic::l2_atomic_sectors,   &CacheTraffic::l2_fabric_sectors};
constexpr std::array byte_fields{&CacheTraffic::dram_read_bytes, &CacheTraffic::dram_write_bytes};

}  // namespace

void CacheTraffic::add(const CacheTraffic& other) {
    for (const auto field : counted_fields) this->*field += other.*field;
    for (const auto field : byte_fields) this->*field += other.*field;
}

void CacheTraffic::scale(Count to, Count from) {
    for (const auto field : counted_fields) this->*field = scaled(this->*field, to, from);
    for (const auto field : byte_fields)
        this->*field = scaled(this->*field / sector_bytes, to, from) * sector_bytes;
}

Count scaled(Count count, Count to, Count from) {
    return from == 0 ? count : static_cast<Count>(__uint128_t{count} * to / from);
}

}  // namespace warpcost
