#pragma once

#include <utility>

#include "sim/memory/outbox.hpp"

namespace warpcost {

/// An SM's way out to the memory system, with a short queue in which requests for one line merge
/// until they leave.
class Port {
public:
    class Dispatch;

    explicit Port(bool merges) : merges_(merges) {}

    /// The next line that is waited for starts a new trip.
    void begin_trip() { starts_trip_ = true; }

    void begin_epoch(Outbox& outbox) {
        outbox_ = &outbox;
        if (std::exchange(has_queued_, false)) queue_ = {};
    }

    /// When all that has been sent will have left the SM.
    double drained_at() const { return free_at_; }

private:
    struct Queued {
        LineIndex line;
        std::uint64_t sort = 0;  ///< The burst's weight and kind, which must match for a merge.
        double leaves_at = 0;
        std::uint32_t position = 0;
        std::uint32_t written = 0;
    };

    bool merges_;
    bool starts_trip_ = false;
    bool has_queued_ = false;
    double free_at_ = 0;
    Outbox* outbox_ = nullptr;
    std::array<Queued, 64> queue_;
};

/// Sends the lines of one instruction, and then must be finished.
class Port::Dispatch {
public:
    Dispatch(Port& port, Burst burst, std::uint32_t most_lines, double clock, bool may_merge = true)
        : port_(port),
          outbox_(*port.outbox_),
          burst_(burst),
          sort_(burst.weight << 2 | static_cast<unsigned>(burst.kind)),
          may_merge_(may_merge && port.merges_),
          clock_(clock),
          free_at_(std::max(port.free_at_, clock)),
          next_(outbox_.lines.size()),
          lines_(outbox_.lines.room_for(most_lines) - next_) {
        if (burst.kind != Burst::Kind::write) return;
        next_written_ = outbox_.written.size();
        written_ = outbox_.written.room_for(most_lines) - next_written_;
    }

    /// Returns the sectors that had not been asked for yet.
    SectorMask read(LineIndex line, SectorMask sectors) {
        const Queued* earlier = waiting(line);
        if (earlier == nullptr) {
            send({line, sectors}, line, cycles_per_read);
            return sectors;
        }
        const SectorMask fresh = sectors & ~lines_[earlier->position].sectors();
        lines_[earlier->position].add(sectors);
        return fresh;
    }

    void write(LineIndex line, SectorMask sectors, const ByteMasks& bytes, bool follows_closely) {
        const Queued* earlier = waiting(line);
        if (earlier == nullptr ||
            next_ - earlier->position > (follows_closely ? buffered_writes : 1)) {
            send({line, sectors, whole_sectors(bytes) != sectors}, line, cycles_with_data(sectors));
            written_[next_written_++] = bytes;
            return;
        }
        lines_[earlier->position].add(sectors);
        for (unsigned sector = 0; sector < sectors_per_line; ++sector)
            written_[earlier->written][sector] |= bytes[sector];
    }

    void update(LineIndex line, SectorMask sectors, AtomicPasses passes) {
        const int for_later_passes =
            passes.count - 1 + cycles_per_written_sector * passes.repeated_sectors;
        send({line, sectors}, line, cycles_with_data(sectors) + for_later_passes);
        outbox_.passes.push(passes);
    }

    /// Returns the number of lines that were sent.
    unsigned finish(bool is_awaited) {
        const unsigned count = next_ - outbox_.lines.size();
        if (count == 0) return 0;
        // Field by field: a whole copy would have to wait for these narrow stores.
        Burst& sent = *outbox_.bursts.room_for(1);
        sent.weight = burst_.weight;
        sent.site = burst_.site;
        sent.cycle = burst_.cycle;
        sent.lines = count;
        sent.kind = burst_.kind;
        sent.is_multicast = burst_.is_multicast;
        sent.starts_trip = is_awaited && std::exchange(port_.starts_trip_, false);
        outbox_.bursts.grow(1);
        outbox_.lines.grow(count);
        if (burst_.kind == Burst::Kind::write) outbox_.written.grow(count);
        port_.free_at_ = free_at_;
        port_.has_queued_ = true;
        return count;
    }

private:
    static constexpr std::uint32_t buffered_writes = 12;  ///< Their data takes room, so fewer wait.
    // An SM's share of L2 while the others want theirs.
    static constexpr int cycles_per_read = 2;
    static constexpr int cycles_per_written_sector = 2;
    static constexpr double cycles_in_queue = 24;

    Queued& place_of(LineIndex line) const {
        return port_.queue_[(line.value * 0x9E3779B97F4A7C15ULL) >> 58];
    }

    const Queued* waiting(LineIndex line) const {
        const Queued& queued = place_of(line);
        const bool can_merge =
            queued.line == line && clock_ < queued.leaves_at && queued.sort == sort_ && may_merge_;
        return can_merge ? &queued : nullptr;
    }

    void send(LineRequest request, LineIndex line, int cycles) {
        free_at_ += cycles;
        Queued& queued = place_of(line);
        queued.line = line;
        queued.sort = sort_;
        queued.leaves_at = free_at_ + cycles_in_queue;
        queued.position = next_;
        queued.written = next_written_;
        lines_[next_++] = request;
    }

    static int cycles_with_data(SectorMask sectors) {
        return 1 + cycles_per_written_sector * static_cast<int>(sector_count(sectors));
    }

    Port& port_;
    Outbox& outbox_;
    Burst burst_;
    std::uint64_t sort_;
    bool may_merge_;
    double clock_;
    double free_at_;
    std::uint32_t next_;
    LineRequest* lines_;
    std::uint32_t next_written_ = 0;
    ByteMasks* written_ = nullptr;
};

}  // namespace warpcost
