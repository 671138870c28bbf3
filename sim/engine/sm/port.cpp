#include "sim/engine/sm/port.hpp"

#include <algorithm>

namespace warpcost::sim {
namespace {

/// A set is full before the whole cache is, so only three lines in four can be waiting.
std::uint32_t most_fills_on(const Card& card, Count l1_lines) {
    constexpr Count without_l1 = 4 * warp_size;
    return std::clamp<Count>(std::max(l1_lines * 3 / 4, without_l1), 2 * warp_size,
                             card.l1.misses_in_flight);
}

}  // namespace

Port::Port(const Card& card, const SliceMap& map, Count l1_lines, bool is_warm,
           SmActivity& activity)
    : timing_(card.timing),
      map_(map),
      activity_(activity),
      merges_(card.l1.merges_requests),
      buffered_writes_(card.l1.buffered_writes),
      most_with_lines_(most_fills_on(card, l1_lines)),
      most_without_lines_(card.l1.misses_in_flight),
      most_fills_(most_with_lines_),
      translated_(is_warm ? std::optional(Cycles{}) : std::nullopt),
      arrivals_(std::bit_ceil(2 * most_without_lines_ + Coalesced::most_lines)) {}

std::span<Packet> Port::dispatch(const Epoch& epoch) {
    drain_writes(epoch.end());
    for (Packet& packet : std::span(packets_).subspan(head_)) {
        if (departure_of(packet).value >= epoch.end().value) break;
        packet.sent = departure_of(packet);
        ++dispatched_;
    }
    return dispatched();
}

void Port::receive(Cycles now) {
    for (std::size_t k = head_; k < head_ + dispatched_; ++k) {
        const Packet& packet = packets_[k];
        accepted_ = later(accepted_, packet.sent + Cycles(packet.blocked));
        latest_wait_ = Cycles(packet.blocked);
        if (!packet.kind.is_answered) continue;
        const Cycles latency(packet.latency);
        if (!translated_) translated_ = packet.sent + timing_.translation_latency;
        const Cycles arrival =
            later(packet.sent + Cycles(packet.wait), *translated_) - timing_.port_latency + latency;
        activity_.global.add(latency, Cycles(packet.wait),
                             static_cast<double>(static_cast<std::int64_t>(packet.weight)));
        if (packet.kind.fills_l1) arrival_of(answered_fills_++) = arrival;
        if (waiters_[k] != nullptr)
            waiters_[k]->resolve(packet.kind.fills_l1
                                     ? arrival
                                     : arrival - timing_.l1_latency - timing_.port_latency +
                                           timing_.bulk_latency);
    }
    head_ += std::exchange(dispatched_, 0);
    // A long queue is not moved up in every epoch.
    if (head_ >= packets_.size() / 2) {
        packets_.erase(packets_.begin(), packets_.begin() + head_);
        waiters_.erase(waiters_.begin(), waiters_.begin() + head_);
        first_packet_ += std::exchange(head_, 0);
    }
    hold_until(accepted_ - timing_.crossbar_backlog);

    std::erase_if(fill_waiters_, [&](const FillWaiter& entry) {
        if (entry.fill - answered_fills_ < sent_fills_ - answered_fills_) return false;
        entry.waiter->resolve(arrival_of(entry.fill));
        return true;
    });
    std::erase_if(forwards_, [](const Forward& entry) {
        if (entry.work->pending != 0) return false;
        entry.waiter->resolve(entry.work->time);
        return true;
    });
    while (arrived_fills_ != answered_fills_ && arrival_of(arrived_fills_).value <= now.value)
        ++arrived_fills_;
}

/// The crossbar has little room, so a packet that cannot get in holds up all that follow it.
void Port::hold_until(Cycles time) {
    const Cycles next =
        head_ < packets_.size() ? departure_of(packets_[head_]) : free_ + timing_.port_latency;
    if (time.value <= next.value) return;
    held_ += time - next;
    free_ += time - next;
}

}  // namespace warpcost::sim
