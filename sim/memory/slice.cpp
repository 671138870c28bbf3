#include "sim/memory/slice.hpp"

#include "base/threads/vectorised.hpp"

namespace warpcost::sim {
namespace {

constexpr unsigned recent_read_bits = 11;

}  // namespace

Slice::Slice(const Card& card, const SliceMap& map, L2* l2, unsigned number, double parts)
    : dram(card, map.slices()),
      card_(card),
      timing_(card.timing),
      map_(map),
      number_(number),
      crossing_(card.l2.partitions > 1 ? later({}, timing_.far_l2_latency - timing_.l2_latency)
                                       : Cycles{}),
      dram_distance_(later({}, timing_.dram_latency - timing_.l2_latency - crossing_ / 2 -
                                   timing_.dram_refresh *
                                       (timing_.dram_refresh / timing_.dram_refresh_interval) / 2)),
      recent_reads_(card.l2.merging_sms > 1 ? 1U << recent_read_bits : 0) {
    // The card spreads an SM's burst over all its slices, and a scale model only over a few. Those
    // may do it ahead of time, or it would take `parts` times as long. The burst is not a
    // property of the card: it is chosen so that scale models agree with exact simulations.
    constexpr Cycles usual_burst{30};
    link.credit = usual_burst * (parts - 1);
    for (Units& own : units) {
        own.tags.credit = own.reads.credit = own.writes.credit = link.credit;
        own.waiting_writes = Room(timing_.waiting_writes);
        own.waiting_atomics = Room(timing_.waiting_atomics);
    }
    if (l2 != nullptr)
        contents_.emplace(card, *l2, number, timing_.l2_latency + dram_distance_, dram, log);
}

void Slice::serve(std::span<Delivery> deliveries) {
    static const auto best_copy = vectorised<serve_all>();
    best_copy(*this, deliveries);
}

void Slice::serve_all(Slice& slice, std::span<Delivery> deliveries) {
    if (!slice.contents_) {
        for (const Delivery& delivery : deliveries) slice.go_to_dram(*delivery.packet);
        return;
    }
    // The model's L2 is far larger than the processor's, so its sets are fetched some lines ahead.
    constexpr std::size_t ahead = 8;
    for (const Delivery& delivery : deliveries.first(std::min(ahead, deliveries.size())))
        prefetch_line(delivery.packet);
    for (std::size_t k = 0; k < deliveries.size() + ahead; ++k) {
        if (k + ahead < deliveries.size()) prefetch_line(deliveries[k + ahead].packet);
        if (k < deliveries.size()) slice.prepare(deliveries[k]);
        if (k >= ahead) slice.answer(deliveries[k - ahead]);
    }
}

void Slice::prepare(Delivery& delivery) {
    const Packet& packet = *delivery.packet;
    delivery.place = contents_->place_of(packet.line, packet, map_);
    contents_->prefetch(delivery.place, delivery.group & (card_.l2.partitions - 1), packet);
    if (packet.kind.type == PacketKind::read && !recent_reads_.empty())
        prefetch_line(&recent_read_like(packet));
}

Slice::RecentRead& Slice::recent_read_like(const Packet& packet) {
    const std::uint64_t key = packet.line.value + (Count{packet.gpc} << 40);
    return recent_reads_[key * 0x9E3779B97F4A7C15ULL >> (64 - recent_read_bits)];
}

void Slice::go_to_dram(Packet& packet) {
    const auto weight = static_cast<double>(packet.weight);
    const unsigned sectors = sector_count(packet.sectors);
    const Count bytes = packet.weight * sectors * sector_bytes;
    DramChannels::Transfer transfer{.partition = map_.home_of(packet.line),
                                    .row = static_cast<std::uint32_t>(packet.line.value / 2),
                                    .sectors = sectors};
    Cycles wait;
    if (packet.kind.type != PacketKind::write) {
        log.sites[packet.site].dram_read_bytes += bytes;
        wait = dram.move(transfer, packet.sent, weight);
    }
    if (packet.kind.type != PacketKind::read) {
        log.sites[packet.site].dram_write_bytes += bytes;
        transfer.is_write = true;
        if (packet.kind.type == PacketKind::write)
            transfer.partial_sectors = sector_count(packet.sectors & ~whole_sectors(packet.bytes));
        wait = dram.move(transfer, packet.sent, weight);
    }
    if (packet.kind.type == PacketKind::atomic) {
        const Cycles work = timing_.float_atomic_pass * packet.passes.count;
        units[0].atomics += work * weight;
        wait = later(wait, units[0].writes.serve(packet.sent, work) - packet.sent);
    }
    packet.latency = static_cast<float>(timing_.dram_latency.value);
    packet.blocked = packet.wait = static_cast<float>(wait.value);
}

/// Some slices lie nearer to an SM than others.
Cycles Slice::distance_to(const Delivery& delivery) const {
    const std::uint32_t hash = (number_ + 61U * delivery.group) * 0x9E3779B1U;
    return later({}, timing_.l2_latency + timing_.l2_latency_spread * (hash * 0x1p-31 - 1));
}

void Slice::answer(const Delivery& delivery) {
    Packet& packet = *delivery.packet;
    Journey journey{{packet, log.sites[packet.site], {}},
                    static_cast<double>(packet.weight),
                    delivery.group & (card_.l2.partitions - 1),
                    delivery.place.home,
                    distance_to(delivery),
                    {}};
    switch (packet.kind.type) {
        case PacketKind::read: read(delivery, journey); break;
        case PacketKind::write: write(delivery.place, journey); break;
        case PacketKind::atomic: update(delivery.place, journey); break;
    }
    packet.latency = static_cast<float>(journey.latency.value);
    packet.wait = static_cast<float>(journey.whole_wait().value);
    packet.blocked = static_cast<float>(
        later(journey.wait, journey.visit.dram_wait - timing_.dram_backlog).value);
}

void Slice::read(const Delivery& delivery, Journey& journey) {
    if (recent_reads_.empty()) return look_up(delivery, journey);
    Packet& packet = *delivery.packet;
    RecentRead& recent = recent_read_like(packet);
    SectorMask pending = 0;
    if (recent.line == packet.line && recent.gpc == packet.gpc && packet.sent < recent.answered) {
        pending = recent.sectors;
        if (recent.sm != delivery.sm && !packet.kind.is_multicast &&
            (packet.sectors & ~pending) == 0 && recent.served < card_.l2.merging_sms) {
            ++recent.served;
            packet.is_shared = true;
            journey.latency = later(journey.latency, recent.answered - packet.sent);
            return;
        }
    }
    look_up(delivery, journey);
    recent = {packet.line,
              journey.end(),
              packet.gpc,
              delivery.sm,
              static_cast<SectorMask>(packet.sectors | pending),
              1};
}

void Slice::look_up(const Delivery& delivery, Journey& journey) {
    const Packet& packet = *delivery.packet;
    CacheTraffic& traffic = journey.visit.traffic;
    const unsigned sectors = sector_count(packet.sectors);
    traffic.l2_read_requests += packet.weight;
    traffic.l2_read_sectors += packet.weight * sectors;
    journey.queue(units[journey.near].tags, timing_.slice_request);
    journey.queue(units[journey.near].reads, timing_.slice_read_sector * packet.flits_back());

    const Slot near = contents_->claim(delivery.place, journey.near, journey.visit);
    const unsigned valid = near.state().valid();
    traffic.l2_read_hit_sectors += packet.weight * sector_count(packet.sectors & valid);
    const unsigned missing = contents_->fetched_for(packet.sectors & ~valid, packet) & ~valid;
    if (journey.near == journey.home || missing == 0) {
        fetch(near, missing, journey);
    } else {
        near.state().validate(missing);
        // An H200 streams from DRAM faster than five flits for each whole line would allow.
        cross(std::min<unsigned>(1 + sector_count(missing), sectors_per_line),
              sector_count(missing), journey);
        journey.queue(units[journey.home].reads, timing_.slice_read_sector * sector_count(missing));
        fetch(contents_->claim(delivery.place, journey.home, journey.visit), missing, journey);
        contents_->note_fill(near, journey.end());
    }
    if (delivery.place.is_awaited_by_all && !journey.reads_dram) {
        journey.latency = later(journey.latency, timing_.dram_latency);
        contents_->note_fill(near, journey.end());
    }
    if (journey.reads_dram && packet.kind.fetched_sectors > sectors_per_line)
        fetch_neighbour(delivery, journey);
}

void Slice::fetch(Slot slot, unsigned sectors, Journey& journey) {
    const Packet& packet = journey.visit.packet;
    const unsigned valid = slot.state().valid();
    if ((sectors & ~valid) == 0) {
        journey.latency = later(journey.latency, contents_->until_filled(slot, packet.sent));
        return;
    }
    contents_->read_from_dram(slot, contents_->fetched_for(sectors & ~valid, packet) & ~valid,
                              journey.visit);
    journey.reads_dram = true;
    journey.latency += dram_distance_ + dram.scheduling_delay() +
                       dram.until_refreshed(packet.line, packet.sent + journey.visit.dram_wait);
    contents_->note_fill(slot, journey.end());
}

/// The other line of the same 256 B, which nothing waits for.
void Slice::fetch_neighbour(const Delivery& delivery, const Journey& journey) {
    const LineIndex line{delivery.packet->line.value ^ 1};
    if (map_.slice_of(line) != number_) return;
    Journey beside = journey;
    beside.latency = timing_.l2_latency;
    fetch(contents_->claim(contents_->place_of(line, *delivery.packet, map_), journey.home,
                           beside.visit),
          whole_line, beside);
}

void Slice::cross(unsigned flits, unsigned sectors, Journey& journey) {
    journey.visit.traffic.l2_fabric_sectors += journey.visit.packet.weight * sectors;
    journey.latency += crossing_;
    journey.queue(link, timing_.partition_flit * flits);
    journey.queue(units[journey.home].tags, timing_.slice_request);
}

void Slice::drop_copy(L2Contents::Place place, Journey& journey) {
    const unsigned other = 1 - journey.home;
    if (card_.l2.partitions == 1 || !contents_->drop_copy(place, other)) return;
    journey.visit.traffic.l2_fabric_sectors += journey.visit.packet.weight;
    journey.queue(link, timing_.partition_flit);
    journey.queue(units[other].tags, timing_.slice_request);
}

void Slice::write(L2Contents::Place place, Journey& journey) {
    const Packet& packet = journey.visit.packet;
    const unsigned sectors = sector_count(packet.sectors);
    const unsigned flits = packet.flits_out();
    journey.visit.traffic.l2_write_requests += packet.weight;
    journey.visit.traffic.l2_write_sectors += packet.weight * sectors;
    journey.queue(units[journey.near].tags, timing_.slice_request);
    journey.queue(units[journey.home].writes, timing_.slice_write_flit * flits);
    if (journey.near == journey.home) {
        drop_copy(place, journey);
    } else {
        cross(flits, sectors, journey);
        if (const unsigned whole = whole_sectors(packet.bytes); whole != 0)
            contents_->claim(place, journey.near, journey.visit).state().validate(whole);
    }
    const Slot slot = contents_->claim(place, journey.home, journey.visit);
    await_line(slot, units[journey.home].waiting_writes, 1, journey);
    contents_->write(slot, journey.visit);
}

/// A write or an atomic waits for a line that is on its way from DRAM. With no room for it, the
/// slice stops.
void Slice::await_line(Slot slot, Room& room, unsigned places, Journey& journey) {
    const Cycles sent = journey.visit.packet.sent;
    // A fill's time is that of its answer at an SM.
    const Cycles left = contents_->until_filled(slot, sent) - timing_.l2_latency;
    if (left <= Cycles{}) return;
    Cycles admitted;
    for (unsigned k = 0; k < places; ++k) admitted = later(admitted, room.take(sent + left));
    // A write that meets the rest of its own sectors cannot be set aside.
    if (journey.visit.packet.kind.type == PacketKind::write && L2Contents::is_being_completed(slot))
        admitted = sent + left;
    Server& tags = units[journey.home].tags;
    tags.free = later(tags.free, admitted);
    journey.wait = later(journey.wait, admitted - sent);
}

void Slice::update(L2Contents::Place place, Journey& journey) {
    const Packet& packet = journey.visit.packet;
    const unsigned passes = packet.passes.count;
    const unsigned flits = packet.flits_out();
    journey.visit.traffic.l2_atomic_requests += packet.weight * passes;
    journey.visit.traffic.l2_atomic_sectors += packet.weight * flits;
    journey.queue(units[journey.near].tags, timing_.slice_request * passes);
    if (journey.near != journey.home) {
        cross(flits + packet.flits_back(), sector_count(packet.sectors), journey);
        journey.queue(units[journey.home].tags, timing_.slice_request * (passes - 1));
    }
    drop_copy(place, journey);

    Units& home = units[journey.home];
    const unsigned whole = sector_count(whole_sectors(packet.bytes));
    Cycles work = timing_.slice_write_flit * (packet.kind.adds_doubles ? 2 * whole : whole) +
                  timing_.slice_atomic_sector * (flits - whole);
    // A sum of floating-point numbers has to wait for the one before on the same sectors.
    const LineIndex sectors{packet.line.value << sectors_per_line | packet.sectors};
    const bool follows_its_like = std::exchange(home.latest_atomic, sectors) == sectors;
    if (packet.kind.adds_floats) {
        const Cycles chain = timing_.float_atomic_pass * passes;
        Sum& sum = sums_[scramble(sectors.value) % sums_.size()];
        if (sum.sectors != sectors) sum = {sectors, {}};
        journey.wait = later(journey.wait, sum.adder.serve(packet.sent, chain) - packet.sent);
        // Sums on other sectors fill the gaps.
        if (follows_its_like) work = later(work, chain);
    }
    journey.queue(home.writes, work);
    home.atomics += work * journey.weight;

    const Slot slot = contents_->claim(place, journey.home, journey.visit);
    fetch(slot, packet.sectors, journey);
    await_line(slot, home.waiting_atomics, sector_count(packet.sectors), journey);
    contents_->mark_dirty(slot, packet);
}

}  // namespace warpcost::sim
