#pragma once

#include <utility>
#include <vector>

#include "sim/memory/dram.hpp"
#include "sim/memory/l2.hpp"
#include "sim/memory/prefetch.hpp"

namespace warpcost::sim {

/// What the memory system has done, weighted unless it says otherwise.
struct TrafficLog {
    std::vector<CacheTraffic> sites;
    std::vector<Count> completed_sectors;  ///< By site: partial ones, read to be written back.
    Count dirtied_sectors = 0;             ///< That were clean before.
    std::int64_t dirty_growth = 0;         ///< In sectors, not weighted.
    Count new_lines = 0;
    Count simulated_new_lines = 0;  ///< Not weighted.

    void add(const TrafficLog& other);
};

/// The lines of one slice in each partition of L2: write-back, 128 B of four sectors, 16 ways,
/// least recently used out first. The rules were read from an H100's counters.
///
/// 1. A load that misses fetches the aligned pieces of the DRAM's fetch size that it touches.
/// 2. A store fetches nothing. A sector that it writes in part keeps a mask of its bytes. A set has
///    masks for two lines. On a card with ECC, a line that loses them is written back, and its
///    incomplete sectors are read first.
/// 3. A set that takes in a line while 7 of its 16 are dirty writes back the oldest of them, which
///    stays as a clean line. Stores that only hit can thus leave all of L2 dirty.
/// 4. Once a set is full, lines that were last used with an evict-first hint leave before others.
///
/// Storing 128 MiB densely thus leaves 22 MiB of a 50 MiB cache dirty, and writes the rest to DRAM.
class L2Contents {
public:
    /// Where a line is kept, in any partition.
    struct Place {
        std::uint32_t set = 0;
        std::uint32_t tag = 0;
        std::uint8_t home = 0;
        bool is_awaited_by_all = false;  ///< As in Folding::Kept.
    };

    /// A line in one partition, during one request.
    struct Slot {
        L2Set& set;
        std::uint32_t number;  ///< Of the set, in its partition.
        unsigned partition;
        unsigned way;

        L2Way& state() const { return set.ways[way]; }
    };

    /// The packet in hand, which is charged for all the work.
    struct Visit {
        const Packet& packet;
        CacheTraffic& traffic;
        Cycles dram_wait;  ///< The longest so far.
    };

    /// `dram_latency` is that of an SM beside the line's home.
    L2Contents(const Card& card, L2& l2, unsigned slice, Cycles dram_latency, DramChannels& dram,
               TrafficLog& log)
        : l2_(l2),
          folding_(l2.foldings[slice]),
          partitions_(card.l2.partitions),
          map_(l2.sets_per_slice),
          sets_(l2.sets.subspan(std::size_t{slice} * l2.sets_per_slice * partitions_)),
          masks_(l2.masks.subspan(std::size_t{slice} * l2.sets_per_slice * partitions_)),
          row_lines_(card.dram.row_size.value / line_bytes),
          open_rows_(std::size_t{l2.sets_per_slice + row_lines_} * partitions_),
          stays_open_(static_cast<std::uint32_t>(card.timing.dram_row_time.value)),
          completion_latency_(dram_latency),
          most_dirty_ways_(card.l2.dirty_ways),
          fetch_sectors_(card.dram.fetch_size.value / sector_bytes),
          completes_partial_sectors_(card.dram.completes_partial_sectors),
          completion_stops_slice_(card.dram.completion_stops_slice),
          dram_(dram),
          log_(log) {}

    Place place_of(LineIndex line, const Packet& packet, const SliceMap& slices) {
        const LineIndex own = slices.within_slice(line);
        const auto folded = folding_.kept_as(line, own, fetched_for(packet.sectors, packet));
        const LineIndex kept = folded ? folded->line : own;
        const unsigned home =
            folded ? scramble(kept.value / 2) >> 63 & (partitions_ - 1) : slices.home_of(line);
        const SetMap::Span span = map_.span_of(kept);
        return {map_.set_of(kept, span), static_cast<std::uint32_t>(span.hash >> 24 | 1U),
                static_cast<std::uint8_t>(home), folded && folded->is_awaited_by_all};
    }

    /// Has the processor fetch what a packet from that partition is likely to need.
    void prefetch(Place place, unsigned near, const Packet& packet) const {
        const bool reads = packet.kind.type == PacketKind::read;
        const unsigned other = reads ? near : partitions_ - 1 - place.home;
        for (const unsigned partition : {unsigned{place.home}, other}) {
            const L2Set& set = sets_[place.set * partitions_ + partition];
            prefetch_line(&set.lines);
            prefetch_line(&set.order);
        }
        prefetch_line(&open_rows_[bank_of(place.set, place.tag) * partitions_]);
        if (!reads && whole_sectors(packet.bytes) != packet.sectors)
            prefetch_line(&masks_[place.set * partitions_ + place.home]);
    }

    Slot claim(Place place, unsigned partition, Visit& visit) {
        L2Set& set = sets_[place.set * partitions_ + partition];
        Slot slot{set, place.set, partition, set.lines.find(place.tag)};
        if (slot.way == ways_per_set) {
            slot.way = make_room(slot, visit);
            set.lines.tags[slot.way] = place.tag;
        }
        set.order.touch(slot.way);
        const unsigned own = 1U << slot.way;
        set.first_out = visit.packet.kind.evicts_first ? set.first_out | own : set.first_out & ~own;
        return slot;
    }

    /// Returns whether the partition had a copy of any part of the line.
    bool drop_copy(Place place, unsigned partition) {
        L2Set& set = sets_[place.set * partitions_ + partition];
        const unsigned way = set.lines.find(place.tag);
        if (way == ways_per_set || set.ways[way].valid() == 0) return false;
        set.ways[way].invalidate(whole_line);
        return true;
    }

    /// What a miss on `sectors` brings in. It may hold some that are valid.
    unsigned fetched_for(unsigned sectors, const Packet& packet) const {
        const unsigned piece = std::max<unsigned>(fetch_sectors_, packet.kind.fetched_sectors);
        if (piece == 1 || sectors == 0) return sectors;
        if (piece > 2) return whole_line;
        return sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1;
    }

    void read_from_dram(Slot slot, unsigned sectors, Visit& visit) {
        slot.state().validate(sectors);
        visit.traffic.dram_read_bytes += visit.packet.weight * sector_bytes * sector_count(sectors);
        transfer(slot, sectors, false, visit);
    }

    void note_fill(Slot slot, Cycles end) const {
        slot.set.latest_fill = cycle_of(end) * fill_cycle + slot.way;
    }

    /// Zero if the line has arrived. A set remembers only the latest of its fills.
    Cycles until_filled(Slot slot, Cycles now) const {
        constexpr std::uint32_t longest = 1 << 16;
        const std::uint32_t left = slot.set.latest_fill - (cycle_of(now) * fill_cycle + slot.way);
        const bool is_arriving = left % ways_per_set == 0 && left / fill_cycle < longest;
        return Cycles(is_arriving ? left / fill_cycle : 0);
    }

    /// Whether the set's latest fill is the rest of sectors that were written in part.
    static bool is_being_completed(Slot slot) { return (slot.set.latest_fill & completes) != 0; }

    void write(Slot slot, Visit& visit) {
        const Packet& packet = visit.packet;
        slot.state().validate(whole_sectors(packet.bytes));
        if ((packet.sectors & ~slot.state().valid()) != 0) merge_bytes(slot, visit);
        mark_dirty(slot, packet);
    }

    void mark_dirty(Slot slot, const Packet& packet) {
        const unsigned dirtied = sector_count(packet.sectors & ~slot.state().dirty());
        log_.dirty_growth += dirtied;
        log_.dirtied_sectors += packet.weight * dirtied;
        slot.state().mark_dirty(packet.sectors);
        slot.set.writers[slot.way] = l2_.first_writer + packet.site;
    }

private:
    // The fields of L2Set::latest_fill above its way.
    static constexpr std::uint32_t completes = ways_per_set;
    static constexpr std::uint32_t fill_cycle = 2 * ways_per_set;

    /// The latest row that was opened in one direction. Its lines lie in neighbouring sets.
    struct OpenRow {
        std::uint32_t tag = 0;
        std::uint32_t cycle = 0;
    };

    std::uint32_t cycle_of(Cycles time) const {
        return l2_.first_cycle + static_cast<std::uint32_t>(static_cast<std::int64_t>(time.value));
    }

    unsigned make_room(Slot slot, Visit& visit) {
        L2Set& set = slot.set;
        unsigned victim = set.order.oldest();
        if (set.first_out != 0 && set.lines.tags[victim] != 0) {
            for (unsigned age = ways_per_set - 1; (set.first_out >> victim & 1) == 0;)
                victim = set.order.by_age(--age);
        }
        slot.way = victim;
        if (slot.state().dirty() == 0 && set.dirty_ways() >= most_dirty_ways_) {
            for (unsigned age = ways_per_set; slot.state().dirty() == 0;)
                slot.way = set.order.by_age(--age);
        }
        if (slot.state().dirty() != 0) write_back(slot, visit);
        set.ways[victim] = {};
        if (set.latest_fill % ways_per_set == victim) note_fill({set, 0, 0, victim}, {});
        log_.new_lines += visit.packet.weight;
        ++log_.simulated_new_lines;
        return victim;
    }

    /// The rows of neighbouring sets share as many places as there are pairs of sets.
    std::uint32_t bank_of(std::uint32_t set, std::uint32_t tag) const {
        return (set & ~(row_lines_ - 1)) + (tag & (row_lines_ - 2));
    }

    void transfer(Slot slot, unsigned sectors, bool is_write, Visit& visit) {
        const std::uint32_t tag = slot.set.lines.tags[slot.way];
        const std::uint32_t now = cycle_of(visit.packet.sent);
        const std::uint32_t bank = bank_of(slot.number, tag);
        OpenRow& row = open_rows_[(bank + (is_write ? 1 : 0)) * partitions_ + slot.partition];
        const bool opens = row.tag != tag || now - row.cycle + stays_open_ > 2 * stays_open_;
        if (opens) row = {tag, now};
        const Cycles wait = dram_.move(
            {slot.partition, tag + slot.number / 4, sector_count(sectors), is_write, opens},
            visit.packet.sent, static_cast<double>(visit.packet.weight));
        visit.dram_wait = later(visit.dram_wait, wait);
    }

    void merge_bytes(Slot slot, Visit& visit) {
        L2Set& set = slot.set;
        const Packet& packet = visit.packet;
        L2::Masks& masks = masks_[slot.number * partitions_ + slot.partition];
        const char8_t holder = slot.way + 1;
        if (set.masked_ways[0] != holder) {
            if (set.masked_ways[1] != holder && set.masked_ways[0] != 0 &&
                set.masked_ways[1] != 0) {
                const Slot other{set, slot.number, slot.partition, set.masked_ways[1] - 1U};
                if (completes_partial_sectors_ && other.state().incomplete() != 0)
                    write_back(other, visit);
            }
            if (set.masked_ways[0] != 0 || set.masked_ways[1] == holder) {
                std::swap(set.masked_ways[0], set.masked_ways[1]);
                std::swap(masks[0], masks[1]);
            }
            if (std::exchange(set.masked_ways[0], holder) != holder) {
                masks[0] = packet.bytes;
                return;
            }
        }
        for (unsigned sector = 0; sector < sectors_per_line; ++sector)
            masks[0][sector] |= packet.bytes[sector];
        slot.state().validate(whole_sectors(masks[0]));
        if (((slot.state().dirty() | packet.sectors) & ~slot.state().valid()) == 0)
            set.masked_ways[0] = 0;
    }

    /// What an earlier launch left dirty is charged to the site that evicts it.
    void write_back(Slot slot, Visit& visit) {
        const unsigned dirty = slot.state().dirty();
        const Count weight = visit.packet.weight;
        slot.state().clean();
        log_.dirty_growth -= sector_count(dirty);
        for (char8_t& holder : slot.set.masked_ways)
            holder = holder == slot.way + 1 ? u8'\0' : holder;
        const SiteId writer = slot.set.writers[slot.way] - l2_.first_writer;
        const SiteId site = writer < log_.sites.size() ? writer : visit.packet.site;
        CacheTraffic& traffic = log_.sites[site];
        if (const unsigned partial = dirty & ~slot.state().valid();
            partial != 0 && completes_partial_sectors_) {
            traffic.dram_read_bytes += weight * sector_bytes * sector_count(partial);
            log_.completed_sectors[site] += weight * sector_count(partial);
            transfer(slot, partial, false, visit);
            slot.state().validate(partial);
            if (completion_stops_slice_) {
                note_fill(slot, visit.packet.sent + completion_latency_ + visit.dram_wait);
                slot.set.latest_fill |= completes;
            }
        }
        traffic.dram_write_bytes += weight * sector_bytes * sector_count(dirty);
        transfer(slot, dirty, true, visit);
    }

    const L2& l2_;
    Folding& folding_;
    unsigned partitions_;
    SetMap map_;
    std::span<L2Set> sets_;
    std::span<L2::Masks> masks_;
    std::uint32_t row_lines_;
    std::vector<OpenRow> open_rows_;
    std::uint32_t stays_open_;
    Cycles completion_latency_;
    unsigned most_dirty_ways_;
    unsigned fetch_sectors_;
    bool completes_partial_sectors_;
    bool completion_stops_slice_;
    DramChannels& dram_;
    TrafficLog& log_;
};

}  // namespace warpcost::sim
