#pragma once

#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "sim/engine/sm/activity.hpp"
#include "sim/engine/sm/completion.hpp"
#include "sim/engine/sm/write_buffer.hpp"
#include "sim/memory/memory_system.hpp"

namespace warpcost::sim {

/// An SM's way to the crossbar and back. Packets leave in order, and until they do, reads of one
/// line merge. Each read that L1 waits for is a *fill*, and holds a line of L1 meanwhile. Stores
/// stay in the write buffer until it needs their room, or their line is written no more.
class Port {
public:
    /// What the lines of one request have in common.
    struct Sender {
        Cycles ready;
        Count weight = 1;
        Completion* waiter = nullptr;
        SiteId site = 0;
        PacketKind kind;
        bool may_merge = true;
        std::uint8_t gpc = 0;
        bool needs_line = true;  ///< Or else its answer goes straight to shared memory.
        Cycles passed;           ///< When all of a store will have gone through L1.
        Count block = 0;
    };

    Port(const Card& card, const SliceMap& map, Count l1_lines, bool is_warm, SmActivity& activity);

    /// Returns the number of its fill.
    std::uint32_t read(const Sender& sender, LineIndex line, SectorMask sectors) {
        send_earlier_writes(line, sender.ready);
        if (const Queued* earlier = waiting(sender, line)) {
            packet_of(*earlier).sectors |= sectors;
            await_fill(earlier->fill, sender.waiter);
            return earlier->fill;
        }
        const Cycles answer = timing_.port_read_sector * sector_count(sectors);
        send(sender, line, sectors, later(timing_.port_read_request, answer));
        return sent_fills_ - 1;
    }

    /// `distance` is the least number of lines between two stores of one warp to this line.
    void write(const Sender& sender, LineIndex line, SectorMask sectors, const ByteMasks& bytes,
               std::size_t distance) {
        const WriteBuffer::Entry entry{.line = line,
                                       .block = sender.block,
                                       .weight = sender.weight,
                                       .bytes = bytes,
                                       .site = sender.site,
                                       .kind = sender.kind,
                                       .sectors = sectors,
                                       .gpc = sender.gpc,
                                       .places = WriteBuffer::places_for(bytes),
                                       .due = sender.passed + timing_.write_buffer_wait};
        // A whole line has nothing to wait for but the link.
        const bool leaves_at_once = whole_sectors(bytes) == whole_line && free_ <= sender.ready;
        if (!merges_ || !sender.may_merge || leaves_at_once) {
            send_earlier_writes(line, sender.ready);
            return send_write(entry, sender.ready);
        }
        if (distance * entry.places <= buffered_writes_ && writes_.merge(entry)) return;
        while (writes_.places() + entry.places > buffered_writes_)
            send_write(writes_.pop(), sender.ready);
        writes_.push(entry);
    }

    /// Sends what the write buffer would have given up by then, one line whenever the link is free.
    void drain_writes(Cycles until) {
        while (!writes_.is_empty() && later(free_, writes_.oldest().due) < until) {
            const WriteBuffer::Entry& entry = writes_.pop();
            send_write(entry, entry.due);
        }
    }

    void flush_writes(Cycles now) {
        drain_writes(now);
        while (!writes_.is_empty()) send_write(writes_.pop(), now);
    }

    void update(const Sender& sender, LineIndex line, SectorMask sectors, const ByteMasks& bytes,
                AtomicPasses passes) {
        send_earlier_writes(line, sender.ready);
        const Packet alone{.passes = passes, .kind = sender.kind, .sectors = sectors};
        Packet& packet = send(sender, line, sectors, cycles_with_data(alone));
        packet.bytes = bytes;
        packet.passes = passes;
    }

    /// Returns false if that fill has arrived.
    bool await_fill(std::uint32_t fill, Completion* waiter) {
        if (fill - arrived_fills_ >= sent_fills_ - arrived_fills_) return false;
        if (waiter == nullptr) return true;
        if (fill - arrived_fills_ < answered_fills_ - arrived_fills_) {
            waiter->include(arrival_of(fill));
        } else {
            ++waiter->pending;
            fill_waiters_.push_back({fill, waiter});
        }
        return true;
    }

    /// Makes `waiter` end no sooner than `work`, to which nothing more may be added.
    void forward(const Completion& work, Completion& waiter) {
        waiter.include(work.time);
        if (work.pending == 0) return;
        ++waiter.pending;
        forwards_.push_back({&work, &waiter});
    }

    std::uint32_t latest_fill() const { return sent_fills_ - 1; }

    /// Zero if that fill has arrived.
    Cycles arrival_if_due(std::uint32_t fill) {
        return fill - arrived_fills_ < sent_fills_ - arrived_fills_ ? arrival_of(fill) : Cycles{};
    }

    /// The number of a fill that has arrived.
    std::uint32_t no_fill() const { return arrived_fills_ - 1; }

    /// Whether another request might need a line of L1 whose release is not yet known.
    bool is_in_the_dark() const { return sent_fills_ - answered_fills_ + warp_size > most_fills_; }

    /// When all that has been sent will have left.
    Cycles free() const { return free_; }
    std::optional<Cycles> next_departure() const {
        if (head_ < packets_.size()) return departure_of(packets_[head_]);
        return writes_.is_empty() ? std::nullopt
                                  : std::optional(later(free_, writes_.oldest().due));
    }

    /// The packets that leave before the epoch's end. `receive` must come next, once they are
    /// answered.
    std::span<Packet> dispatch(const Epoch& epoch);
    std::span<Packet> dispatched() { return std::span(packets_).subspan(head_, dispatched_); }
    void receive(Cycles now);

    /// When L2 has taken the last packet.
    Cycles accepted() const { return accepted_; }

    /// How long the last packet has queued before L2.
    Cycles latest_wait() const { return latest_wait_; }

private:
    struct Queued {
        LineIndex line;
        std::uint32_t packet = 0;
        std::uint32_t fill = 0;
    };
    struct FillWaiter {
        std::uint32_t fill;
        Completion* waiter;
    };
    struct Forward {
        const Completion* work;
        Completion* waiter;
    };

    std::uint32_t next_packet() const { return first_packet_ + packets_.size(); }
    Packet& packet_of(const Queued& queued) { return packets_[queued.packet - first_packet_]; }
    Cycles departure_of(const Packet& waiting) const { return waiting.sent + held_; }
    Cycles& arrival_of(std::uint32_t fill) { return arrivals_[fill & (arrivals_.size() - 1)]; }
    Queued& place_of(LineIndex line) { return queue_[(line.value * 0x9E3779B97F4A7C15ULL) >> 57]; }

    const Queued* waiting(const Sender& sender, LineIndex line) {
        const Queued& queued = place_of(line);
        if (queued.line != line || !merges_ || !sender.may_merge ||
            queued.packet - first_packet_ - head_ >= packets_.size() - head_)
            return nullptr;
        const Packet& packet = packet_of(queued);
        const bool is_alike = packet.kind.type == sender.kind.type &&
                              packet.kind.fills_l1 == sender.kind.fills_l1 &&
                              packet.weight == sender.weight;
        return is_alike && sender.ready < departure_of(packet) ? &queued : nullptr;
    }

    /// L1 keeps room for the answer in halves of a line.
    std::uint32_t most_fills_of(SectorMask sectors) const {
        return std::min(most_without_lines_,
                        most_with_lines_ * (sector_count(sectors) > 2 ? 1 : 2));
    }

    Cycles cycles_with_data(const Packet& packet) const {
        return later(timing_.port_write_request, timing_.port_write_sector * packet.flits_out());
    }

    void occupy(Cycles work, Count weight) {
        free_ += work;
        activity_.port += work * static_cast<double>(static_cast<std::int64_t>(weight));
    }

    Packet& send(const Sender& sender, LineIndex line, SectorMask sectors, Cycles work) {
        free_ = later(free_, sender.ready);
        place_of(line) = {line, next_packet(), sent_fills_};
        if (sender.kind.fills_l1) {
            most_fills_ = sender.needs_line ? most_fills_of(sectors) : most_without_lines_;
            free_ = later(free_, arrival_of(sent_fills_ - most_fills_));
            arrived_fills_ += sent_fills_ - arrived_fills_ == arrivals_.size() ? 1 : 0;
            arrival_of(sent_fills_++) = free_ + timing_.l2_latency;  // Until it is answered.
        }
        if (sender.waiter != nullptr) ++sender.waiter->pending;
        Packet& packet = packets_.emplace_back();
        prefetch_line(&packet + 4);
        packet.line = line;
        packet.sent = free_ + timing_.port_latency - held_;
        packet.weight = sender.weight;
        waiters_.push_back(sender.waiter);
        packet.site = sender.site;
        packet.kind = sender.kind;
        packet.sectors = sectors;
        packet.gpc = sender.gpc;
        packet.slice = map_.slice_of(line);
        occupy(work, sender.weight);
        return packet;
    }

    void send_write(const WriteBuffer::Entry& entry, Cycles ready) {
        const Packet alone{.bytes = entry.bytes, .kind = entry.kind, .sectors = entry.sectors};
        send({ready, entry.weight, nullptr, entry.site, entry.kind, false, entry.gpc}, entry.line,
             entry.sectors, cycles_with_data(alone))
            .bytes = entry.bytes;
    }

    /// No request may overtake a store to its line.
    void send_earlier_writes(LineIndex line, Cycles now) {
        while (writes_.holds(line)) send_write(writes_.pop(), now);
    }

    void hold_until(Cycles time);

    const Timing& timing_;
    const SliceMap& map_;
    SmActivity& activity_;
    bool merges_;
    unsigned buffered_writes_;
    std::uint32_t most_with_lines_;
    std::uint32_t most_without_lines_;
    std::uint32_t most_fills_;  ///< For the kind that was sent last.
    Cycles free_;
    Cycles accepted_;
    Cycles latest_wait_;
    std::optional<Cycles> translated_;  ///< When the first addresses have been.

    std::vector<Packet> packets_;
    std::vector<Completion*> waiters_;  ///< By packet.
    std::uint32_t first_packet_ = 0;
    std::uint32_t head_ = 0;  ///< The packets before it have been answered.
    std::size_t dispatched_ = 0;
    Cycles held_;  ///< How much later than they say the packets that still wait will leave.
    std::array<Queued, 128> queue_;
    WriteBuffer writes_;

    // Fills are numbered, and the numbers wrap around.
    std::uint32_t arrived_fills_ = 1;
    std::uint32_t answered_fills_ = 1;
    std::uint32_t sent_fills_ = 1;
    std::vector<Cycles> arrivals_;  ///< Of the latest fills.
    std::vector<FillWaiter> fill_waiters_;
    std::vector<Forward> forwards_;
};

}  // namespace warpcost::sim
