#pragma once

#include <array>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "sim/memory/traffic.hpp"

namespace warpcost::sim {

/// For each sector of a line, a bit for each byte.
using ByteMasks = std::array<std::uint32_t, sectors_per_line>;

inline SectorMask whole_sectors(const ByteMasks& bytes) {
#if defined(__SSE2__)
    const __m128i masks = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes.data()));
    return _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(masks, _mm_set1_epi32(-1))));
#else
    unsigned whole = 0;
    for (unsigned sector = 0; sector < sectors_per_line; ++sector)
        whole |= unsigned{bytes[sector] == ~0U} << sector;
    return whole;
#endif
}

/// Lanes of an atomic that meet on one word go in passes, each a request of its own.
struct AtomicPasses {
    std::uint8_t count = 1;
    std::uint8_t repeated_sectors = 0;  ///< In the passes after the first.
};

/// What the packets of one instruction have in common.
struct PacketKind {
    enum Type : std::uint8_t { read, write, atomic };

    Type type : 2 = read;
    bool is_answered : 1 = false;  ///< Data comes back.
    bool fills_l1 : 1 = false;     ///< It holds a line of L1 until then.
    bool adds_floats : 1 = false;
    bool adds_doubles : 1 = false;
    bool is_multicast : 1 = false;
    bool evicts_first : 1 = false;
    std::uint8_t fetched_sectors = 0;  ///< That a miss in L2 brings in, if the load says so.
};

/// What an SM asks of the memory system for one line, and then the answer.
struct alignas(64) Packet {
    LineIndex line;
    Cycles sent;
    Count weight = 1;   ///< The packets of the whole launch that it stands for.
    ByteMasks bytes{};  ///< Of a write or an atomic.
    AtomicPasses passes;
    SiteId site = 0;
    PacketKind kind;
    SectorMask sectors = 0;
    std::uint8_t slice = 0;
    std::uint8_t gpc = 0;  ///< Reads merge only within one.

    bool is_shared = false;  ///< A neighbouring SM's read has served it too.
    float latency = 0;       ///< In cycles, if nothing else were on its way.
    float wait = 0;          ///< In queues.
    float blocked = 0;       ///< The part of that in which it keeps others from being sent.

    /// The pieces of 32 B that it carries to L2. A write to part of a sector needs one for a mask.
    unsigned flits_out() const {
        if (kind.type == PacketKind::read) return 0;
        if (kind.type == PacketKind::atomic) return sector_count(sectors) + passes.repeated_sectors;
        return sector_count(sectors) + (whole_sectors(bytes) != sectors ? 1 : 0);
    }
    unsigned flits_back() const {
        if (!kind.is_answered) return 0;
        return kind.type == PacketKind::read ? sector_count(sectors) : flits_out();
    }
};
static_assert(sizeof(Packet) == 64, "threads hand it to each other as one cache line");

}  // namespace warpcost::sim
