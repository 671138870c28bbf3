#include <doctest/doctest.h>

#include <set>

#include "arch/catalogue.hpp"
#include "sim/memory/l1.hpp"
#include "sim/memory/memory_system.hpp"

namespace warpcost {
namespace {

using namespace sim;
using doctest::Approx;

constexpr Bytes one_set{ways_per_set * line_bytes};
constexpr ByteMasks whole_first_sector{~0U};
constexpr ByteMasks first_word{0xF};

/// A memory system whose L2 is one set in each partition.
class TinyL2 {
public:
    explicit TinyL2(unsigned partitions = 1, std::uint16_t sms_per_group = 1,
                    unsigned merging_sms = 1)
        : card_(card_with(partitions, merging_sms)),
          sms_per_group_(sms_per_group),
          memory_(card_, std::make_shared<L2>(card_)) {}

    Packet read(Count line, SectorMask sectors = 1, std::uint16_t sm = 0,
                bool evicts_first = false) {
        return send({.line = {line},
                     .kind = {.is_answered = true, .evicts_first = evicts_first},
                     .sectors = sectors},
                    sm);
    }
    void write(Count line, ByteMasks bytes = whole_first_sector, SiteId site = 0) {
        send({.line = {line},
              .bytes = bytes,
              .site = site,
              .kind = {PacketKind::write},
              .sectors = 1},
             0);
    }

    Packet send(Packet packet, std::uint16_t sm) {
        packet.sent = now;
        const Dispatch dispatch{{&packet, 1}, sm, static_cast<std::uint16_t>(sm / sms_per_group_)};
        memory_.serve({&dispatch, 1}, {now, Cycles(256)}, 2, pool_);
        return packet;
    }

    const TrafficLog& log() const { return memory_.slice(0).log; }
    const CacheTraffic& traffic(SiteId site = 0) const { return log().sites[site]; }
    const Timing& timing() const { return card_.timing; }

    Cycles now;

private:
    static Card card_with(unsigned partitions, unsigned merging_sms) {
        Card card = arch::find_card("h100");
        card.l2 = {.size = one_set * partitions,
                   .partitions = partitions,
                   .slice_size = one_set,
                   .merging_sms = merging_sms};
        card.timing.l2_latency_spread = card.timing.dram_refresh = {};
        return card;
    }

    Card card_;
    std::uint16_t sms_per_group_;
    ThreadPool pool_{1};
    MemorySystem memory_;
};

/// An L1 of one set.
class TinyL1 {
public:
    L1::Lookup load(LineIndex line, SectorMask sectors) {
        return cache_.load(line, sectors, cursor_);
    }
    void store(LineIndex line, SectorMask sectors) { cache_.store(line, sectors, 0, cursor_); }
    void drop(LineIndex line) { cache_.drop(line, cursor_); }

private:
    L1 cache_{one_set};
    L1::Cursor cursor_;
};

std::uint32_t set_of(const SetMap& map, Count line) {
    return map.set_of({line}, map.span_of({line}));
}

}  // namespace

TEST_CASE("L1 fetches only the sectors that it lacks") {
    TinyL1 cache;
    CHECK(cache.load({7}, 0b0011).missing == 0b0011);
    CHECK(cache.load({7}, 0b0110).missing == 0b0100);
    CHECK(cache.load({7}, 0b0111).missing == 0);
}

TEST_CASE(
    "L1 keeps all that fits; after four more, each new line pushes one out with a chance of 1 in "
    "12") {
    TinyL1 cache;
    for (Count line = 0; line < 16; ++line) cache.load({line}, 1);
    for (Count line = 0; line < 16; ++line) CHECK(cache.load({line}, 1).missing == 0);

    constexpr Count trials = 4000;
    double kept = 0;
    for (Count trial = 1; trial <= trials; ++trial) {
        for (Count line = 0; line <= 8; ++line) cache.load({100 * trial + line}, 1);
        kept += cache.load({100 * trial}, 1).missing == 0 ? 1 : 0;
    }
    CHECK(kept / trials == doctest::Approx(0.706).epsilon(0.02));  // (11 / 12) ^ 4
}

TEST_CASE("a seventeenth line pushes the one that was used longest ago out of L2") {
    TinyL2 l2;
    for (Count line = 0; line < 16; ++line) l2.read(line);
    for (const Count line : {0, 16, 0, 2}) l2.read(line);
    CHECK(l2.traffic().l2_read_hit_sectors == 3);
    l2.read(1);
    CHECK(l2.traffic().l2_read_hit_sectors == 3);
}

TEST_CASE(
    "a store that allocates makes its whole sectors hits, and one that does not drops the line") {
    TinyL1 cache;
    cache.store({3}, 0b0001);
    CHECK(cache.load({3}, 0b0011).missing == 0b0010);
    cache.drop({3});
    CHECK(cache.load({3}, 0b0011).missing == 0b0011);
}

TEST_CASE("dense lines fill the sets evenly, and a stride of the number of sets does not pile up") {
    constexpr std::uint32_t sets = 112;
    const SetMap map(sets);
    std::set<std::uint32_t> dense;
    std::set<std::uint32_t> strided;
    for (Count k = 0; k < sets; ++k) {
        dense.insert(set_of(map, Count{5} * sets + k));
        strided.insert(set_of(map, k * sets));
    }
    CHECK(dense.size() == sets);
    CHECK(strided.size() > sets * 3 / 4);
}

TEST_CASE("a stride of whole pairs of lines still uses odd sets and even ones") {
    const SetMap map(12800);
    double odd = 0;
    constexpr Count lines = 200000;
    for (Count k = 0; k < lines; ++k) odd += set_of(map, 4 * k) % 2;
    CHECK(odd / lines == doctest::Approx(0.5).epsilon(0.04));
}

TEST_CASE("a load of one sector brings its neighbour from DRAM too") {
    TinyL2 l2;
    l2.read(0, 0b0001);
    l2.read(0, 0b0010);
    CHECK(l2.traffic().dram_read_bytes == 64);
    CHECK(l2.traffic().l2_read_hit_sectors == 1);
}

TEST_CASE("seven lines of a set stay dirty; the eighth writes the oldest back, which stays a hit") {
    TinyL2 l2;
    for (Count line = 0; line < 7; ++line) l2.write(line);
    CHECK(l2.traffic().dram_write_bytes == 0);
    l2.write(7);
    l2.read(0);
    CHECK(l2.traffic().dram_write_bytes == 32);
    CHECK(l2.traffic().dram_read_bytes == 0);
}

TEST_CASE("a write-back is charged to the site that last wrote the line") {
    TinyL2 l2;
    for (Count line = 0; line < 7; ++line) l2.write(line);
    l2.write(5, whole_first_sector, 1);
    l2.write(6, whole_first_sector, 1);
    l2.write(6);
    for (Count line = 100; line < 120; ++line) l2.read(line);
    CHECK(l2.traffic(0).dram_write_bytes == 6 * 32);
    CHECK(l2.traffic(1).dram_write_bytes == 32);
}

TEST_CASE("stores that hit write nothing back until a new line comes") {
    TinyL2 l2;
    for (Count line = 0; line < 16; ++line) l2.read(line);
    for (Count line = 15; line > 3; --line) l2.write(line);
    CHECK(l2.traffic().dram_write_bytes == 0);
    l2.read(16);
    CHECK(l2.traffic().dram_write_bytes == 32);
}

TEST_CASE("only whole sectors that are written to the other half leave a copy") {
    const auto new_lines_after = [](ByteMasks bytes) {
        TinyL2 l2(2);
        l2.write(32, bytes);  // The second 4 KiB have their home in the second half.
        return l2.log().new_lines;
    };
    CHECK(new_lines_after(whole_first_sector) == 2);
    CHECK(new_lines_after(first_word) == 1);
}

TEST_CASE("a third partly written line makes the first read its sector and go to DRAM") {
    TinyL2 l2;
    l2.write(0, first_word);
    l2.write(1, first_word);
    CHECK(l2.traffic().dram_read_bytes == 0);
    l2.write(2, first_word);
    CHECK(l2.traffic().dram_read_bytes == 32);
    CHECK(l2.traffic().dram_write_bytes == 32);
}

TEST_CASE("the rest of a sector that comes too late waits for DRAM, and so does its slice") {
    TinyL2 l2;
    for (const Count line : {0, 1, 2}) l2.write(line, first_word);
    const Packet rest{.bytes = {~first_word[0]}, .kind = {PacketKind::write}, .sectors = 1};
    const Cycles until_read = l2.timing().dram_latency - l2.timing().l2_latency;
    CHECK(l2.send(rest, 0).wait == Approx(until_read.value).epsilon(0.05));
    CHECK(l2.read(3).wait >= 0.95 * until_read.value);
}

TEST_CASE("a write takes the other partition's whole copy of its line, with one message") {
    TinyL2 l2(2);
    l2.read(0, 0b1100, 1);
    REQUIRE(l2.traffic().l2_fabric_sectors == 2);
    l2.write(0);
    l2.write(0);
    CHECK(l2.traffic().l2_fabric_sectors == 3);
    l2.read(0, 0b1100, 1);
    CHECK(l2.traffic().l2_fabric_sectors == 5);
}

TEST_CASE("parts that add up to a sector are never read from DRAM") {
    TinyL2 l2;
    for (Count line = 0; line < 40; ++line) {
        l2.write(line, {0x0000FFFF});
        l2.write(line, {0xFFFF0000});
    }
    CHECK(l2.traffic().dram_read_bytes == 0);
    CHECK(l2.traffic().dram_write_bytes == (40 - 7) * 32);
}

TEST_CASE("a line that both partitions read comes from DRAM once, and crosses between them once") {
    TinyL2 l2(2);
    for (const unsigned sm : {0, 1, 2, 3}) l2.read(0, whole_line, sm);
    CHECK(l2.traffic().dram_read_bytes == 128);
    CHECK(l2.traffic().l2_fabric_sectors == 4);
    CHECK(l2.traffic().l2_read_hit_sectors == 8);
}

TEST_CASE("neighbouring SMs share a read only if they make it at the same time") {
    TinyL2 l2(1, 4, 4);
    l2.read(0, 1, 0);
    l2.read(0, 1, 1);
    l2.now = Cycles(1100);
    l2.read(0, 1, 2);
    CHECK(l2.traffic().l2_read_requests == 2);
}

TEST_CASE("one read serves only so many SMs") {
    TinyL2 l2(1, 4, 2);
    for (const unsigned sm : {0, 1, 2, 3}) l2.read(0, 1, sm);
    CHECK(l2.traffic().l2_read_requests == 2);
}

TEST_CASE("a line that is to be evicted first leaves before older ones, once the set is full") {
    TinyL2 l2;
    for (Count line = 0; line < 16; ++line) l2.read(line, 1, 0, line == 9);
    l2.read(16);
    l2.read(0);
    CHECK(l2.traffic().l2_read_hit_sectors == 1);
    l2.read(9);
    CHECK(l2.traffic().l2_read_hit_sectors == 1);
}

TEST_CASE("a read takes the latency of where it finds its line, or waits for one on its way") {
    TinyL2 l2;
    CHECK(l2.read(0).latency == Approx(l2.timing().dram_latency.value));
    l2.now = Cycles(100);
    CHECK(l2.read(0).latency == Approx(l2.timing().dram_latency.value - 100).epsilon(0.01));
    l2.now = Cycles(1000);
    CHECK(l2.read(0).latency == Approx(l2.timing().l2_latency.value));
}

TEST_CASE("sums of floats on one word wait for each other") {
    TinyL2 l2;
    l2.read(0);
    l2.now = Cycles(1000);
    const Packet sum{.bytes = first_word,
                     .kind = {.type = PacketKind::atomic, .adds_floats = true},
                     .sectors = 1};
    for (int k = 0; k < 100; ++k) l2.send(sum, 0);
    CHECK(l2.send(sum, 0).wait == Approx(100 * l2.timing().float_atomic_pass.value).epsilon(0.01));
}

TEST_CASE("sums of floats on other sectors fill the gaps") {
    TinyL2 l2;
    l2.read(0, whole_line);
    l2.now = Cycles(1000);
    Packet sum{.bytes = {0xF, 0xF, 0xF, 0xF},
               .kind = {.type = PacketKind::atomic, .adds_floats = true}};
    for (int k = 0; k <= 100; ++k) {
        sum.sectors = 1 << k % 4;
        sum.wait = l2.send(sum, 0).wait;
    }
    CHECK(sum.wait == Approx(100 * l2.timing().slice_atomic_sector.value).epsilon(0.01));
}

TEST_CASE("a slice stops once it has no room for more writes to a line that is on its way") {
    TinyL2 l2;
    l2.read(0);
    const Packet write{.bytes = whole_first_sector, .kind = {PacketKind::write}, .sectors = 1};
    for (unsigned k = 0; k < l2.timing().waiting_writes; ++k) CHECK(l2.send(write, 0).wait < 20);
    const Cycles until_filled = l2.timing().dram_latency - l2.timing().l2_latency;
    CHECK(l2.send(write, 0).wait == Approx(until_filled.value).epsilon(0.05));
    CHECK(l2.read(1).wait >= 0.95 * until_filled.value);
}

TEST_CASE("an H100's slices hold the lines 128 and 512 B apart together, and share out a stream") {
    const SliceMap map(arch::find_card("h100"));
    for (const Count line : {1, 4, 5}) CHECK(map.slice_of({64 + line}) == map.slice_of({64}));
    for (const Count line : {2, 3, 8, 16}) CHECK(map.slice_of({64 + line}) != map.slice_of({64}));
    std::set<std::pair<unsigned, Count>> places;
    for (Count line = 0; line < 1600; ++line)
        places.emplace(map.slice_of({line}), map.within_slice({line}).value);
    CHECK(places.size() == 1600);
    CHECK(*places.rbegin() == std::pair<unsigned, Count>(39, 39));
}

}  // namespace warpcost
