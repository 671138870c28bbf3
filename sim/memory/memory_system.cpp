#include "sim/memory/memory_system.hpp"

#include <algorithm>
#include <utility>

#include "sim/memory/write_backs.hpp"

namespace warpcost::sim {

void TrafficLog::add(const TrafficLog& other) {
    for (std::size_t site = 0; site < other.sites.size(); ++site) {
        sites[site].add(other.sites[site]);
        completed_sectors[site] += other.completed_sectors[site];
    }
    dirtied_sectors += other.dirtied_sectors;
    dirty_growth += other.dirty_growth;
    new_lines += other.new_lines;
    simulated_new_lines += other.simulated_new_lines;
}

MemorySystem::MemorySystem(const Card& card, std::shared_ptr<L2> l2, double parts)
    : card_(card), l2_(std::move(l2)), map_(card), tlb_(card) {
    for (unsigned number = 0; number < map_.slices(); ++number)
        slices_.emplace_back(card, map_, l2_.get(), number, parts);
}

void MemorySystem::sort(std::span<const Dispatch> dispatches, const Epoch& epoch) {
    ends_.assign(slices_.size() * Epoch::parts, 0);
    keys_.clear();
    for (const Dispatch& dispatch : dispatches) {
        for (const Packet& packet : dispatch.packets)
            ++ends_[keys_.emplace_back(packet.slice * Epoch::parts + epoch.part_of(packet.sent))];
    }
    for (std::uint32_t start = 0; std::uint32_t & count : ends_)
        count = std::exchange(start, start + count);
    deliveries_.resize(std::max(deliveries_.size(), keys_.size()));
    const std::uint16_t* key = keys_.data();
    for (const Dispatch& dispatch : dispatches) {
        for (Packet& packet : dispatch.packets)
            deliveries_[ends_[*key++]++] = {&packet, dispatch.sm, dispatch.group, {}};
    }
}

void MemorySystem::serve(std::span<const Dispatch> dispatches, const Epoch& epoch,
                         std::size_t site_count, ThreadPool& pool) {
    sort(dispatches, epoch);
    const auto task = [&](std::size_t number, unsigned /*worker*/) {
        const std::uint32_t first = number == 0 ? 0 : ends_[number * Epoch::parts - 1];
        const std::uint32_t end = ends_[(number + 1) * Epoch::parts - 1];
        if (first == end) return;
        Slice& slice = slices_[number];
        slice.log.sites.resize(site_count);
        slice.log.completed_sectors.resize(site_count);
        slice.serve(std::span(deliveries_).subspan(first, end - first));
    };
    // Below this, waking other threads costs more than they save.
    constexpr std::size_t packets_worth_sharing = 400;
    if (pool.size() > 1 && keys_.size() >= packets_worth_sharing) {
        pool.run(slices_.size(), task);
    } else {
        for (std::size_t number = 0; number < slices_.size(); ++number) task(number, 0);
    }
    if (tlb_.is_modelled()) translate(dispatches);
}

void MemorySystem::translate(std::span<const Dispatch> dispatches) {
    for (const Dispatch& dispatch : dispatches) {
        for (Packet& packet : dispatch.packets) tlb_.translate(packet);
    }
}

Count MemorySystem::simulated_new_lines() const {
    Count lines = 0;
    for (const Slice& slice : slices_) lines += slice.log.simulated_new_lines;
    return lines;
}

void MemorySystem::settle(std::span<const SiteId> order, bool repeats, Cycles end) {
    log_.sites.resize(order.size());
    log_.completed_sectors.resize(order.size());
    for (const Slice& slice : slices_) log_.add(slice.log);
    if (!l2_) return;
    const Count dirty = l2_->dirty_sectors + log_.dirtied_sectors;
    l2_->dirty_sectors += log_.dirty_growth;
    share_written_back_ =
        settle_write_backs(log_, order, dirty - std::min(dirty, l2_->dirty_sectors), repeats);
    l2_->first_writer += order.size();
    l2_->first_cycle += static_cast<Count>((end + card_.timing.dram_latency).value);
}

MemoryLoad MemorySystem::load() const {
    MemoryLoad load{.translation = tlb_.busy()};
    DramChannels::Work dram;
    std::array<Cycles, 4> sums;
    for (const Slice& slice : slices_) {
        const auto channels = static_cast<double>(slice.dram.size());
        const DramChannels::Work own{
            (slice.dram.reads.bus + slice.dram.writes.bus * share_written_back_) / channels,
            (slice.dram.reads.commands + slice.dram.writes.commands * share_written_back_) /
                channels};
        dram.bus += own.bus;
        dram.commands += own.commands;
        if (card_.dram.plain_partitions != 0)
            load.dram = later(load.dram, later(own.bus, own.commands));
        load.link = later(load.link, slice.link.busy);
        sums[0] += slice.link.busy * card_.l2.partitions;
        for (const Slice::Units& units : slice.units) {
            load.tags = later(load.tags, units.tags.busy);
            load.data =
                later(load.data, later(units.reads.busy, units.writes.busy - units.atomics));
            load.atomics = later(load.atomics, units.atomics);
            sums[1] += units.tags.busy;
            sums[2] += units.reads.busy;
            sums[3] += units.writes.busy;
        }
    }
    const auto slices = static_cast<double>(slices_.size());
    load.dram = later(load.dram, later(dram.bus, dram.commands) / slices);
    load.l2 = std::ranges::max(sums, {}, &Cycles::value) / (slices * card_.l2.partitions);
    return load;
}

}  // namespace warpcost::sim
