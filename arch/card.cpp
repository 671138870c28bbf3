#include "arch/card.hpp"

#include <fmt/core.h>

#include <array>

#include "arch/field.hpp"

namespace warpcost::arch {

std::string_view name_of(Basis basis) {
    constexpr std::array names{"documented", "measured", "fitted", "assumed"};
    return names.at(static_cast<std::size_t>(basis));
}

// The upper bounds are far beyond any card. They keep a slip in a file from exhausting memory.
std::vector<Field> fields_of(Card& card) {
    constexpr double on_chip = 1 << 24;
    LaunchLimits& limits = card.limits;
    std::vector<Field> fields{
        {"id", &card.id},
        {"name", &card.name},
        {"generation", &card.generation},
        {"cc", &card.cc},
        {"sms", &card.sms, {1, 2048}},
        {"sms_per_cluster", &card.sms_per_tpc, {1, 2048}},
        {"clock", &card.rated_clock, {1e6, 1e11}},
        {"clock_under_load", &card.clock, {1e6, 1e11}},
        {"limits.threads_per_block", &limits.threads_per_block, {32, 1024}},
        {"limits.block", &limits.block},
        {"limits.grid", &limits.grid},
        {"limits.threads_per_sm", &limits.threads_per_sm, {32, 8192}},
        {"limits.blocks_per_sm", &limits.blocks_per_sm, {1, 256}},
        {"limits.registers_per_sm", &limits.registers_per_sm, {1, on_chip}},
        {"limits.registers_per_thread", &limits.registers_per_thread, {1, 65536}},
        {"limits.register_granule", &limits.register_granule, {1, 65536}},
        {"limits.register_partitions", &limits.register_partitions, {1, 64}},
        {"limits.shared_per_sm", &limits.shared_per_sm, {1, on_chip}},
        {"limits.shared_per_block", &limits.shared_per_block, {1, on_chip}},
        {"limits.shared_reserved_per_block", &limits.shared_reserved_per_block, {0, on_chip}},
        {"limits.shared_granule", &limits.shared_granule, {1, on_chip}},
        {"rules.global", &card.rules.global},
        {"rules.shared", &card.rules.shared},
        {"rules.constant_lanes", &card.rules.constant_lanes, {1, 32}},
        {"rules.joins_uniform_atomics", &card.rules.joins_uniform_atomics},
        {"rules.counts_increments", &card.rules.counts_increments},
        {"rules.locks_shared_atomics", &card.rules.locks_shared_atomics},
        {"rules.pairs_accesses", &card.rules.pairs_accesses},
        {"l1.size", &card.l1.size, {0, on_chip}},
        {"l1.carve_outs", &card.l1.carve_outs, {0, on_chip}},
        {"l1.global_loads", &card.l1.global_loads},
        {"l1.fetches_whole_lines", &card.l1.fetches_whole_lines},
        {"l1.allocates_on_store", &card.l1.allocates_on_store},
        {"l1.merges_requests", &card.l1.merges_requests},
        {"l1.splits_misses", &card.l1.splits_misses},
        {"l1.caches_local", &card.l1.caches_local},
        {"l1.has_read_only_path", &card.l1.has_read_only_path},
        {"l1.read_only_size", &card.l1.read_only_size, {0, on_chip}},
        {"l1.constant_size", &card.l1.constant_size, {256, 65536}},
        {"l1.buffered_writes", &card.l1.buffered_writes, {2, 32}},
        {"l1.lanes_per_pass", &card.l1.lanes_per_pass, {1, 32}},
        {"l1.misses_in_flight", &card.l1.misses_in_flight, {64, 8192}},
        {"l1.queue_entries", &card.l1.queue_entries, {1, 32}},
        {"l1.shared_queue_entries", &card.l1.shared_queue_entries, {1, 32}},
        {"l1.waiting_lookups", &card.l1.waiting_lookups, {0, 8192}},
        {"l1.pipe_entries", &card.l1.pipe_entries, {0, 128}},
        {"l1.uncached_line", &card.l1.uncached_line, {0, 1000}},
        {"l1.replay", &card.l1.replay, {0, 1000}},
        {"l2.size", &card.l2.size, {0, 1 << 30}},
        {"l2.halves", &card.l2.partitions, {1, 2}},
        {"l2.slice_size", &card.l2.slice_size, {2048, 1 << 30}},
        {"l2.unhashed_bits", &card.l2.unhashed_bits, {0, 31}},
        {"l2.dirty_ways", &card.l2.dirty_ways, {1, 16}},
        {"l2.sms_per_group", &card.l2.sms_per_group, {1, 64}},
        {"l2.merging_sms", &card.l2.merging_sms, {1, 8}},
        {"dram.type", &card.dram.type},
        {"dram.capacity", &card.dram.capacity},
        {"dram.bus_bits", &card.dram.bus_bits, {1, 1 << 20}},
        {"dram.peak", &card.dram.peak},
        {"dram.channels_per_slice", &card.dram.channels_per_slice, {1, 64}},
        {"dram.fetch_size", &card.dram.fetch_size, {32, 128}},
        {"dram.row_size", &card.dram.row_size, {256, 8192}},
        {"dram.completes_partial_sectors", &card.dram.completes_partial_sectors},
        {"dram.completion_stops_slice", &card.dram.completion_stops_slice},
        {"dram.plain_partitions", &card.dram.plain_partitions, {0, 64}},
        {"tlb.reach", &card.tlb.reach, {0, 0x1p40}},
        {"tlb.page_size", &card.tlb.page_size, {1 << 16, 1 << 30}},
        {"tlb.miss", &card.tlb.miss, {0, 1000}},
        {"host_link", &card.host_link},
    };
    for (const Field& field : fields_of(card.timing)) fields.push_back(field);
    return fields;
}

std::vector<Field> fields_of(Validation& validation) {
    return {
        {"validation.cases", &validation.cases},
        {"validation.mean_time_error", &validation.mean_time_error, zero_or_more},
        {"validation.method", &validation.method},
    };
}

}  // namespace warpcost::arch

namespace warpcost {

std::string to_string(ComputeCapability cc) { return fmt::format("{}.{}", cc.major, cc.minor); }

}  // namespace warpcost
