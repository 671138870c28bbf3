#include "sim/caches/memory_system.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/system/vectorised.hpp"
#include "sim/caches/l2_accesses.hpp"

namespace warpcost {
namespace {

constexpr std::size_t recent_read_count = 4096;
constexpr unsigned epochs_per_span = 8;
constexpr unsigned partition_piece_bytes = 256;

/// Reads of one line by the SMs of a group become one if they are this close in time.
constexpr int merging_cycles(L2::Reach reach) { return reach == L2::Reach::dram ? 1000 : 400; }

}  // namespace

/// Follows the SMs' trips, whose lines come one after another.
class MemorySystem::TripTally {
public:
    explicit TripTally(TripCounts& counts) : counts_(counts) {}

    void add(const LineRequest& request, L2::Reach reach, unsigned sm = 0) {
        if (std::exchange(sm_, sm) != sm) farthest_ = L2::Reach::dram;
        if (request.starts_trip) {
            counts_.all += weight_ = request.weight;
            farthest_ = L2::Reach::near_half;
        }
        if (reach <= farthest_) return;
        if (farthest_ == L2::Reach::far_half) counts_.to_far_half -= weight_;
        (reach == L2::Reach::dram ? counts_.to_dram : counts_.to_far_half) += weight_;
        farthest_ = reach;
    }

private:
    TripCounts& counts_;
    L2::Reach farthest_ = L2::Reach::dram;  // Nothing counts before the first trip.
    Count weight_ = 0;
    unsigned sm_ = 0;
};

MemorySystem::MemorySystem(const Card& card, std::shared_ptr<L2> l2)
    : card_(card),
      l2_(std::move(l2)),
      recent_reads_(recent_read_count),
      partition_bytes_(std::max(1U, card.dram.plain_partitions)) {
    if (l2_) l2_->begin_launch();
}

void MemorySystem::apply(std::span<Outbox> outboxes, std::size_t site_count) {
    static const auto send = vectorised<through_l2>();
    log_.sites.resize(site_count);
    if (l2_) {
        send(*this, outboxes);
        l2_->advance_epoch();
    } else {
        for (const Outbox& outbox : outboxes) straight_to_dram(outbox);
    }
    for (Outbox& outbox : outboxes) outbox.clear();
    if (++epochs_ % epochs_per_span == 0) end_span();
}

void MemorySystem::end_span() {
    slices_.end_span();
    float_sectors_.end_span();
    busiest_partition_ += Bytes(std::ranges::max(partition_bytes_));
    std::ranges::fill(partition_bytes_, 0);
}

inline L2::Reach MemorySystem::read(const LineRequest& request, L2::Place place, Sender sender) {
    RecentRead& recent = recent_reads_[(place.near_set + 613U * place.tag) % recent_read_count];
    const bool is_pending = recent.line == request.line && recent.group == sender.group &&
                            std::abs(static_cast<std::int16_t>(request.cycle - recent.cycle)) <
                                merging_cycles(recent.reach);
    const SectorMask pending = is_pending ? recent.sectors : 0;
    if (recent.sm != sender.sm && (request.sectors & ~pending) == 0 &&
        recent.served < card_.l2.merging_sms) {
        ++recent.served;
        return recent.reach;
    }

    CacheTraffic& traffic = log_.sites[request.site];
    traffic.l2_read_requests += request.weight;
    traffic.l2_read_sectors += request.weight * sector_count(request.sectors);
    const L2::Reach reach = l2_->read(request, place, log_);
    recent = {request.line,
              sender.group,
              sender.sm,
              request.cycle,
              static_cast<SectorMask>(request.sectors | pending),
              1,
              reach};
    return reach;
}

inline void MemorySystem::arrive(const Approaching& next, TripTally& trips) {
    const LineRequest& request = *next.request;
    CacheTraffic& traffic = log_.sites[request.site];
    if (request.kind == LineRequest::Kind::read)
        return trips.add(request, read(request, next.place, next.sender), next.sender.sm);
    if (request.kind == LineRequest::Kind::write) {
        traffic.l2_write_requests += request.weight;
        traffic.l2_write_sectors += request.weight * sector_count(request.sectors);
        l2_->write(request, *next.bytes, next.place, log_);
    } else {
        traffic.l2_atomic_requests += request.weight * request.passes;
        traffic.l2_atomic_sectors += request.sector_visits();
        trips.add(request, l2_->update(request, next.place, log_), next.sender.sm);
    }
    note_update(request);
}

/// The model's L2 is far larger than the processor's, so its sets are fetched some requests ahead.
void MemorySystem::through_l2(MemorySystem& system, std::span<const Outbox> outboxes) {
    constexpr std::size_t ahead = 32;
    std::array<Approaching, ahead> line_up;
    std::size_t count = 0;
    TripTally trips(system.trips_);
    L2& l2 = *system.l2_;
    for (std::size_t sm = 0; sm < outboxes.size(); ++sm) {
        if (outboxes[sm].requests.empty()) continue;
        if (sm + 1 < outboxes.size()) outboxes[sm + 1].prefetch();
        const Sender sender{static_cast<std::uint16_t>(sm),
                            static_cast<std::uint16_t>(sm / sms_in_group(system.card_))};
        const unsigned half = sender.group % system.card_.l2.halves;
        const ByteMasks* bytes = outboxes[sm].written.data();
        for (const LineRequest& request : outboxes[sm].requests) {
            Approaching& next = line_up[count % ahead];
            if (count++ >= ahead) system.arrive(next, trips);
            const bool is_write = request.kind == LineRequest::Kind::write;
            const L2::Place place = l2.place(request.line, half);
            l2.prefetch(place);
            __builtin_prefetch(bytes);
            next = {&request, bytes, place, sender};
            bytes += is_write ? 1 : 0;
        }
    }
    for (std::size_t left = std::min(count, ahead); left > 0; --left)
        system.arrive(line_up[(count - left) % ahead], trips);
}

void MemorySystem::straight_to_dram(const Outbox& outbox) {
    TripTally trips(trips_);
    MemoryActivity& activity = log_.activity;
    const ByteMasks* written = outbox.written.data();
    for (const LineRequest& request : outbox.requests) {
        const Count bytes = request.weight * sector_count(request.sectors) * sector_bytes;
        partition_bytes_[request.line.start().value / partition_piece_bytes %
                         partition_bytes_.size()] += bytes;
        if (request.kind != LineRequest::Kind::write) {
            log_.sites[request.site].dram_read_bytes += bytes;
            activity.dram_line_reads += request.weight;
            trips.add(request, L2::Reach::dram);
        } else {
            activity.partial_write_sectors +=
                request.weight * sector_count(request.sectors & ~whole_sectors(*written++));
        }
        if (request.kind != LineRequest::Kind::read) {
            log_.sites[request.site].dram_write_bytes += bytes;
            activity.dram_line_writes += request.weight;
        }
        if (request.kind == LineRequest::Kind::atomic) note_update(request);
    }
}

inline void MemorySystem::note_update(const LineRequest& request) {
    constexpr unsigned lines_in_one_slice = 4;
    slices_.add(request.line.value / lines_in_one_slice, request.sector_visits());
    if (request.adds_floats)
        float_sectors_.add(
            request.line.value * sectors_per_line + std::countr_zero(request.sectors),
            request.weight * request.passes);
}

}  // namespace warpcost
