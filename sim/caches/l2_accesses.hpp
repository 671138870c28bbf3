#pragma once

// What L2 does with each request. It is inline, as it runs for every line that leaves an SM.

#include <algorithm>
#include <utility>

#include "sim/caches/l2.hpp"

namespace warpcost {

inline L2::Slot L2::claim(const LineRequest& request, std::uint32_t number, std::uint16_t tag,
                          TrafficLog& log) {
    Set& set = sets_[number];
    unsigned way = set.lines.find(tag);
    if (way != ways_per_set) {
        set.order.touch(way);
        return {set, number, way};
    }
    way = set.order.oldest();
    if (set.ways[way].dirty != 0 || set.dirty_ways >= most_dirty_ways) {
        unsigned age = ways_per_set - 1;
        while (set.ways[set.order.by_age(age)].dirty == 0) --age;
        write_back(request, {set, number, set.order.by_age(age)}, log);
    }
    set.lines.tags[way] = tag;
    set.order.touch_oldest();
    set.ways[way] = {};
    log.activity.new_lines += request.weight;
    ++log.activity.simulated_new_lines;
    return {set, number, way};
}

inline void L2::note_fill(Slot slot) const {
    Set& set = slot.set;
    const auto age = static_cast<std::uint8_t>(epoch_ - set.fill_epoch);
    const std::uint16_t before = age == 0 ? set.filled[1] : age == 1 ? set.filled[0] : 0;
    set.filled = {static_cast<std::uint16_t>((age == 0 ? set.filled[0] : 0) | 1U << slot.way),
                  before};
    set.fill_epoch = epoch_;
}

inline bool L2::is_arriving(Slot slot) const {
    const Set& set = slot.set;
    const auto age = static_cast<std::uint8_t>(epoch_ - set.fill_epoch);
    const unsigned arriving = (age <= 1 ? set.filled[0] : 0) | (age == 0 ? set.filled[1] : 0);
    return (arriving >> slot.way & 1) != 0;
}

inline void L2::note_transfer(Slot slot, bool is_write, Count weight, MemoryActivity& activity) {
    constexpr std::uint32_t epochs_open = 2;
    OpenPiece& piece = open_[(slot.set_number & ~1U) + (is_write ? 1 : 0)];
    const std::uint16_t tag = slot.set.lines.tags[slot.way];
    (is_write ? activity.dram_line_writes : activity.dram_line_reads) += weight;
    if (piece.tag == tag && static_cast<std::uint16_t>(epoch_ - piece.epoch) < epochs_open) return;
    (is_write ? activity.dram_write_opens : activity.dram_read_opens) += weight;
    piece = {tag, static_cast<std::uint16_t>(epoch_)};
}

inline L2::Reach L2::fetch(const LineRequest& request, Slot slot, SectorMask sectors,
                           TrafficLog& log) {
    const SectorMask valid = slot.state().valid;
    if ((sectors & ~valid) == 0) return is_arriving(slot) ? Reach::dram : Reach::near_half;
    const SectorMask fetched = fetched_for_[sectors & ~valid] & ~valid;
    slot.state().valid = valid | fetched;
    log.sites[request.site].dram_read_bytes +=
        request.weight * sector_count(fetched) * sector_bytes;
    note_transfer(slot, false, request.weight, log.activity);
    note_fill(slot);
    return Reach::dram;
}

inline L2::Reach L2::read(const LineRequest& request, Place place, TrafficLog& log) {
    CacheTraffic& traffic = log.sites[request.site];
    const Slot near = claim(request, place.near_set, place.tag, log);
    const SectorMask valid = near.state().valid;
    traffic.l2_read_hit_sectors += request.weight * sector_count(request.sectors & valid);
    const SectorMask missing = request.sectors & ~valid;
    if (!place.is_far() || missing == 0) return fetch(request, near, missing, log);

    const SectorMask copied = fetched_for_[missing] & ~valid;
    near.state().valid = valid | copied;
    log.activity.fabric_reads += request.weight;
    traffic.l2_fabric_sectors += request.weight * sector_count(copied);
    if (fetch(request, claim(request, place.home_set, place.tag, log), copied, log) != Reach::dram)
        return Reach::far_half;
    note_fill(near);
    return Reach::dram;
}

inline void L2::mark_dirty(const LineRequest& request, Slot slot) {
    if (slot.state().dirty == 0) ++slot.set.dirty_ways;
    slot.state().dirty |= request.sectors;
    writes_[slot.set_number].sites[slot.way] = request.site + 1;
    has_writers_ = true;
}

inline void L2::merge_bytes(const LineRequest& request, Slot slot, const ByteMasks& bytes,
                            TrafficLog& log) {
    Set& set = slot.set;
    std::array<ByteMasks, masked_lines>& masks = writes_[slot.set_number].masks;
    const std::uint8_t holder = slot.way + 1;
    if (set.masked_ways[0] != holder) {
        if (set.masked_ways[1] != holder && set.masked_ways[0] != 0 && set.masked_ways[1] != 0) {
            const unsigned way = set.masked_ways[1] - 1;
            if ((set.ways[way].dirty & ~set.ways[way].valid) != 0)
                write_back(request, {set, slot.set_number, way}, log);
        }
        if (set.masked_ways[0] != 0 || set.masked_ways[1] == holder) {
            std::swap(set.masked_ways[0], set.masked_ways[1]);
            std::swap(masks[0], masks[1]);
        }
        if (std::exchange(set.masked_ways[0], holder) != holder) {
            masks[0] = bytes;
            return;
        }
    }
    for (unsigned sector = 0; sector < sectors_per_line; ++sector)
        masks[0][sector] |= bytes[sector];
    slot.state().valid |= whole_sectors(masks[0]);
    if (((slot.state().dirty | request.sectors) & ~slot.state().valid) == 0) set.masked_ways[0] = 0;
}

inline void L2::write(const LineRequest& request, const ByteMasks& bytes, Place place,
                      TrafficLog& log) {
    const SectorMask whole = whole_sectors(bytes);
    if (place.is_far()) {
        if (whole != 0) claim(request, place.near_set, place.tag, log).state().valid |= whole;
        log.sites[request.site].l2_fabric_sectors += request.weight * sector_count(request.sectors);
    }
    const Slot slot = claim(request, place.home_set, place.tag, log);
    slot.state().valid |= whole;
    if (whole != request.sectors) {
        log.activity.partial_write_sectors +=
            request.weight * sector_count(request.sectors & ~whole);
        log.activity.partial_write_requests += request.weight;
        if ((request.sectors & ~slot.state().valid) != 0) merge_bytes(request, slot, bytes, log);
    }
    mark_dirty(request, slot);
}

inline L2::Reach L2::update(const LineRequest& request, Place place, TrafficLog& log) {
    if (place.is_far()) {
        log.sites[request.site].l2_fabric_sectors += request.weight * sector_count(request.sectors);
        log.activity.fabric_atomic_sectors += request.sector_visits();
    }
    const Slot slot = claim(request, place.home_set, place.tag, log);
    const Reach reach = fetch(request, slot, request.sectors, log);
    mark_dirty(request, slot);
    return std::max(reach, place.is_far() ? Reach::far_half : Reach::near_half);
}

inline void L2::write_back(const LineRequest& cause, Slot slot, TrafficLog& log) {
    Set& set = slot.set;
    const SectorMask dirty = slot.state().dirty;
    slot.state().dirty = 0;
    --set.dirty_ways;
    for (std::uint8_t& holder : set.masked_ways) holder = holder == slot.way + 1 ? 0 : holder;
    const SiteId writer = writes_[slot.set_number].sites[slot.way];
    CacheTraffic& traffic = log.sites[writer == 0 ? cause.site : writer - 1];
    if (const SectorMask partial = dirty & ~slot.state().valid;
        partial != 0 && completes_partial_sectors_) {
        traffic.dram_read_bytes += cause.weight * sector_count(partial) * sector_bytes;
        note_transfer(slot, false, cause.weight, log.activity);
        slot.state().valid |= partial;
    }
    traffic.dram_write_bytes += cause.weight * sector_count(dirty) * sector_bytes;
    note_transfer(slot, true, cause.weight, log.activity);
}

}  // namespace warpcost
