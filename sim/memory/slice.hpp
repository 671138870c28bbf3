#pragma once

#include <optional>

#include "sim/memory/l2_contents.hpp"

namespace warpcost::sim {

/// A packet, with the SM that has sent it.
struct Delivery {
    Packet* packet = nullptr;
    std::uint16_t sm = 0;
    std::uint16_t group = 0;
    L2Contents::Place place;  ///< For the slice to fill in.
};

/// One slice of L2 in each partition, with the link between them and their DRAM channels. No line
/// concerns two of these, so they can run side by side.
///
/// An SM asks its own partition, which keeps a copy of the whole sectors that it reads from or
/// writes to the other. Atomics are done at the line's home.
///
/// A packet joins the queues of all the units that it needs at the time that it is sent, and waits
/// for the slowest: in a row of queues, the others overlap with that one.
class Slice {
public:
    struct Units {
        MeteredServer tags;
        MeteredServer reads;
        MeteredServer writes;  ///< Also does the atomics.
        Cycles atomics;        ///< Their part of that.
        Room waiting_writes;
        Room waiting_atomics;
        LineIndex latest_atomic;
    };

    /// `l2` is null on a card that has none. `parts` is as in MemorySystem.
    Slice(const Card& card, const SliceMap& map, L2* l2, unsigned number, double parts);
    Slice(const Slice&) = delete;
    Slice& operator=(const Slice&) = delete;

    /// Answers packets, which come in the order of time.
    void serve(std::span<Delivery> deliveries);

    TrafficLog log;
    DramChannels dram;
    std::array<Units, 2> units;  ///< By partition.
    MeteredServer link;

private:
    using Visit = L2Contents::Visit;
    using Slot = L2Contents::Slot;

    /// A read that is on its way, which other SMs of its group can share.
    struct RecentRead {
        LineIndex line;
        Cycles answered;
        std::uint8_t gpc = 0;
        std::uint16_t sm = 0;
        SectorMask sectors = 0;
        std::uint8_t served = 0;
    };

    /// The latest floating-point sum on some sectors.
    struct Sum {
        LineIndex sectors;
        Server adder;
    };

    /// What a packet has met so far.
    struct Journey {
        Visit visit;
        double weight;
        unsigned near;
        unsigned home;
        Cycles latency;
        Cycles wait;  ///< Before L2 or between its partitions.
        bool reads_dram = false;

        void queue(MeteredServer& server, Cycles work) {
            wait = later(wait, server.wait(visit.packet.sent, work, weight));
        }
        Cycles whole_wait() const { return reads_dram ? later(wait, visit.dram_wait) : wait; }
        Cycles end() const { return visit.packet.sent + latency + whole_wait(); }
    };

    static void serve_all(Slice& slice, std::span<Delivery> deliveries);
    void prepare(Delivery& delivery);
    RecentRead& recent_read_like(const Packet& packet);
    void answer(const Delivery& delivery);
    void go_to_dram(Packet& packet);
    Cycles distance_to(const Delivery& delivery) const;
    void read(const Delivery& delivery, Journey& journey);
    void look_up(const Delivery& delivery, Journey& journey);
    void fetch(Slot slot, unsigned sectors, Journey& journey);
    void fetch_neighbour(const Delivery& delivery, const Journey& journey);
    void write(L2Contents::Place place, Journey& journey);
    void await_line(Slot slot, Room& room, unsigned places, Journey& journey);
    void update(L2Contents::Place place, Journey& journey);
    void cross(unsigned flits, unsigned sectors, Journey& journey);
    void drop_copy(L2Contents::Place place, Journey& journey);

    const Card& card_;
    const Timing& timing_;
    const SliceMap& map_;
    unsigned number_;
    Cycles crossing_;       ///< To the other partition and back.
    Cycles dram_distance_;  ///< From a line's home.
    std::optional<L2Contents> contents_;
    std::vector<RecentRead> recent_reads_;
    std::array<Sum, 128> sums_;
};

}  // namespace warpcost::sim
