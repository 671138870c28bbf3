#include "sim/caches/memory_system.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/system/vectorised.hpp"
#include "sim/caches/l2_accesses.hpp"

namespace warpcost {
namespace {

constexpr std::size_t recent_read_count = 2048;
constexpr unsigned epochs_per_span = 8;
constexpr unsigned partition_piece_bytes = 256;

/// Reads of one line by neighbouring SMs become one if they are this close in time.
constexpr int merging_cycles = 400;

/// Follows one SM's trips, whose lines come one after another.
class TripTally {
public:
    explicit TripTally(TripCounts& counts) : counts_(counts) {}

    void add(const LineRequest& request, L2::Reach reach) {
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
};

}  // namespace

MemorySystem::MemorySystem(const Card& card, std::shared_ptr<L2> l2)
    : card_(card),
      l2_(std::move(l2)),
      recent_reads_(recent_read_count),
      partition_bytes_(std::max(1U, card.dram.plain_partitions)) {
    if (l2_) l2_->begin_launch();
}

void MemorySystem::apply(std::span<Outbox> outboxes, std::size_t site_count) {
    static const auto send = vectorised<send_through_l2>();
    log_.sites.resize(site_count);
    for (std::size_t sm = 0; sm < outboxes.size(); ++sm) {
        if (outboxes[sm].requests.empty()) continue;
        if (l2_) {
            const auto group = static_cast<std::uint16_t>(sm / card_.l2.merging_sms);
            send(*this, outboxes[sm],
                 {static_cast<std::uint16_t>(sm), group, group % card_.l2.halves});
        } else {
            straight_to_dram(outboxes[sm]);
        }
        outboxes[sm].clear();
    }
    if (l2_) l2_->advance_epoch();
    if (++epochs_ % epochs_per_span == 0) finish();
}

void MemorySystem::finish() {
    slices_.end_span();
    float_sectors_.end_span();
    busiest_partition_ += Bytes(std::ranges::max(partition_bytes_));
    std::ranges::fill(partition_bytes_, 0);
}

inline L2::Reach MemorySystem::read(const LineRequest& request, CachePlace place, Sender sender) {
    RecentRead& recent = recent_reads_[(place.set + (place.tag >> 8)) % recent_read_count];
    const bool is_pending =
        recent.line == request.line && recent.group == sender.group &&
        std::abs(static_cast<std::int16_t>(request.cycle - recent.cycle)) < merging_cycles;
    const SectorMask pending = is_pending ? recent.sectors : 0;
    if (recent.sm != sender.sm && (request.sectors & ~pending) == 0) return recent.reach;

    CacheTraffic& traffic = log_.sites[request.site];
    traffic.l2_read_requests += request.weight;
    traffic.l2_read_sectors += request.weight * sector_count(request.sectors);
    const L2::Reach reach = l2_->read(request, place, sender.half, log_);
    recent = {request.line,
              sender.group,
              sender.sm,
              request.cycle,
              static_cast<SectorMask>(request.sectors | pending),
              reach};
    return reach;
}

void MemorySystem::through_l2(const Outbox& outbox, Sender sender) {
    // The model's L2 is far larger than the processor's, so its sets are fetched ahead.
    constexpr std::size_t ahead = 16;
    const std::vector<LineRequest>& requests = outbox.requests;
    std::array<CachePlace, ahead> places;
    const auto look_ahead = [&](std::size_t at) {
        if (at >= requests.size()) return;
        places[at % ahead] = l2_->place(requests[at].line);
        l2_->prefetch(requests[at], places[at % ahead], sender.half);
    };
    for (std::size_t at = 0; at < ahead; ++at) look_ahead(at);

    TripTally trips(trips_);
    const ByteMasks* written = outbox.written.data();
    for (std::size_t at = 0; at < requests.size(); ++at) {
        const LineRequest& request = requests[at];
        const CachePlace place = places[at % ahead];
        look_ahead(at + ahead);
        CacheTraffic& traffic = log_.sites[request.site];
        switch (request.kind) {
            case LineRequest::Kind::read: trips.add(request, read(request, place, sender)); break;
            case LineRequest::Kind::write:
                traffic.l2_write_requests += request.weight;
                traffic.l2_write_sectors += request.weight * sector_count(request.sectors);
                l2_->write(request, *written++, place, sender.half, log_);
                note_update(request);
                break;
            case LineRequest::Kind::atomic:
                traffic.l2_atomic_requests += request.weight * request.passes;
                traffic.l2_atomic_sectors += request.sector_visits();
                trips.add(request, l2_->update(request, place, sender.half, log_));
                note_update(request);
        }
    }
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
