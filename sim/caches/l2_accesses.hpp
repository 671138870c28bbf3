#pragma once

// What L2 does with each request. It is inline, as it runs for every line that leaves an SM.

#include <algorithm>
#include <utility>

#include "sim/caches/l2.hpp"

namespace warpcost {

inline L2::Slot L2::claim(const LineRequest& request, CachePlace place, unsigned half,
                          TrafficLog& log) {
    const std::uint32_t number = half * sets_per_half_ + place.set;
    Set& set = sets_[number];
    unsigned way = set.lines.find(place.tag);
    if (way != TagSet::ways) {
        set.order.touch(way);
        return {set, number, way};
    }
    way = set.order.oldest();
    if (set.dirty[way] != 0) write_back(request, {set, number, way}, log);
    set.lines.tags[way] = place.tag;
    set.order.touch_oldest();
    set.valid[way] = 0;
    set.filled_in[way] = epoch_ - epochs_arriving;
    log.activity.new_lines += request.weight;
    ++log.activity.simulated_new_lines;
    return {set, number, way};
}

inline void L2::note_transfer(Slot slot, bool is_write, Count weight, MemoryActivity& activity) {
    constexpr std::uint32_t epochs_open = 2;
    OpenPiece& piece = open_[(slot.set_number & ~1U) + (is_write ? 1 : 0)];
    const std::uint32_t tag = slot.set.lines.tags[slot.way];
    (is_write ? activity.dram_line_writes : activity.dram_line_reads) += weight;
    if (piece.tag == tag && epoch_ - piece.epoch < epochs_open) return;
    (is_write ? activity.dram_write_opens : activity.dram_read_opens) += weight;
    piece = {tag, epoch_};
}

inline L2::Reach L2::fetch(const LineRequest& request, Slot slot, SectorMask sectors,
                           TrafficLog& log) {
    SectorMask& valid = slot.set.valid[slot.way];
    if ((sectors & ~valid) == 0) return is_arriving(slot) ? Reach::dram : Reach::near_half;
    const SectorMask fetched = fetched_for_[sectors & ~valid] & ~valid;
    valid |= fetched;
    log.sites[request.site].dram_read_bytes +=
        request.weight * sector_count(fetched) * sector_bytes;
    note_transfer(slot, false, request.weight, log.activity);
    slot.set.filled_in[slot.way] = epoch_;
    return Reach::dram;
}

inline L2::Reach L2::read(const LineRequest& request, CachePlace place, unsigned half,
                          TrafficLog& log) {
    CacheTraffic& traffic = log.sites[request.site];
    const Slot near = claim(request, place, half, log);
    SectorMask& valid = near.set.valid[near.way];
    traffic.l2_read_hit_sectors += request.weight * sector_count(request.sectors & valid);
    const unsigned home = home_of(request.line);
    const SectorMask missing = request.sectors & ~valid;
    if (home == half || missing == 0) return fetch(request, near, missing, log);

    const SectorMask copied = fetched_for_[missing] & ~valid;
    valid |= copied;
    traffic.l2_fabric_sectors += request.weight * sector_count(copied);
    if (fetch(request, claim(request, place, home, log), copied, log) != Reach::dram)
        return Reach::far_half;
    near.set.filled_in[near.way] = epoch_;
    return Reach::dram;
}

inline void L2::mark_dirty(const LineRequest& request, Slot slot, TrafficLog& log) {
    Set& set = slot.set;
    if (set.dirty[slot.way] == 0) ++set.dirty_ways;
    set.dirty[slot.way] |= request.sectors;
    set.writers[slot.way] = request.site + 1;
    has_writers_ = true;
    if (set.dirty_ways <= most_dirty_ways) return;
    unsigned age = TagSet::ways - 1;
    while (set.dirty[set.order.by_age(age)] == 0) --age;
    write_back(request, {set, slot.set_number, set.order.by_age(age)}, log);
}

inline void L2::merge_bytes(const LineRequest& request, Slot slot, const ByteMasks& bytes,
                            TrafficLog& log) {
    Set& set = slot.set;
    const std::uint8_t holder = slot.way + 1;
    if (set.masked_ways[0] != holder) {
        if (set.masked_ways[1] != holder && set.masked_ways[0] != 0 && set.masked_ways[1] != 0) {
            const unsigned way = set.masked_ways[1] - 1;
            if ((set.dirty[way] & ~set.valid[way]) != 0)
                write_back(request, {set, slot.set_number, way}, log);
        }
        if (set.masked_ways[0] != 0 || set.masked_ways[1] == holder) {
            std::swap(set.masked_ways[0], set.masked_ways[1]);
            std::swap(set.masks[0], set.masks[1]);
        }
        if (std::exchange(set.masked_ways[0], holder) != holder) set.masks[0] = {};
    }
    for (unsigned sector = 0; sector < sectors_per_line; ++sector)
        set.masks[0][sector] |= bytes[sector];
    set.valid[slot.way] |= whole_sectors(set.masks[0]);
    if (((set.dirty[slot.way] | request.sectors) & ~set.valid[slot.way]) == 0)
        set.masked_ways[0] = 0;
}

inline void L2::write(const LineRequest& request, const ByteMasks& bytes, CachePlace place,
                      unsigned half, TrafficLog& log) {
    const SectorMask whole = whole_sectors(bytes);
    const unsigned home = home_of(request.line);
    if (home != half) {
        const Slot copy = claim(request, place, half, log);
        copy.set.valid[copy.way] |= whole;
        log.sites[request.site].l2_fabric_sectors += request.weight * sector_count(request.sectors);
    }
    const Slot slot = claim(request, place, home, log);
    slot.set.valid[slot.way] |= whole;
    log.activity.partial_write_sectors += request.weight * sector_count(request.sectors & ~whole);
    if ((request.sectors & ~slot.set.valid[slot.way]) != 0) merge_bytes(request, slot, bytes, log);
    mark_dirty(request, slot, log);
}

inline L2::Reach L2::update(const LineRequest& request, CachePlace place, unsigned half,
                            TrafficLog& log) {
    const unsigned home = home_of(request.line);
    if (home != half)
        log.sites[request.site].l2_fabric_sectors += request.weight * sector_count(request.sectors);
    const Slot slot = claim(request, place, home, log);
    const Reach reach = fetch(request, slot, request.sectors, log);
    mark_dirty(request, slot, log);
    return std::max(reach, home == half ? Reach::near_half : Reach::far_half);
}

inline void L2::write_back(const LineRequest& cause, Slot slot, TrafficLog& log) {
    Set& set = slot.set;
    const SectorMask dirty = std::exchange(set.dirty[slot.way], 0);
    --set.dirty_ways;
    for (std::uint8_t& holder : set.masked_ways) {
        if (holder == slot.way + 1) holder = 0;
    }
    CacheTraffic& traffic =
        log.sites[set.writers[slot.way] == 0 ? cause.site : set.writers[slot.way] - 1];
    if (const SectorMask partial = dirty & ~set.valid[slot.way];
        partial != 0 && completes_partial_sectors_) {
        traffic.dram_read_bytes += cause.weight * sector_count(partial) * sector_bytes;
        note_transfer(slot, false, cause.weight, log.activity);
        set.valid[slot.way] |= partial;
    }
    traffic.dram_write_bytes += cause.weight * sector_count(dirty) * sector_bytes;
    note_transfer(slot, true, cause.weight, log.activity);
}

}  // namespace warpcost
