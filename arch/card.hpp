#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/timing.hpp"
#include "warpcost/units.hpp"

namespace warpcost::arch {

struct LaunchLimits {
    unsigned threads_per_block = 0;
    Dim3 block;
    Dim3 grid;
    unsigned threads_per_sm = 0;
    unsigned blocks_per_sm = 0;
    unsigned registers_per_sm = 0;
    unsigned registers_per_thread = 0;
    unsigned register_granule = 0;     ///< A warp's registers are allotted in multiples of this.
    unsigned register_partitions = 1;  ///< A warp's registers must all lie in one of these.
    Bytes shared_per_sm;
    Bytes shared_per_block;
    Bytes shared_reserved_per_block;  ///< Taken by the system, on top of the kernel's own.
    Bytes shared_granule;
};

/// The names of the rules in sim/coalescing/ that the card follows.
struct RuleNames {
    std::string global;
    std::string shared;
    unsigned constant_lanes = 0;  ///< Lanes that can share one pass through the constant cache.
    bool joins_uniform_atomics = false;  ///< The compiler joins lanes that it sees on one address.
    bool counts_increments = false;     ///< Shared memory adds one for many lanes in a single pass.
    bool locks_shared_atomics = false;  ///< Each is a loop that takes a lock, loads and stores.
    bool pairs_accesses = false;        ///< A scheduler issues an access together with arithmetic.
};

enum class GlobalCaching { never, opt_in, by_default };

struct L1Cache {
    Bytes size;  ///< Zero on cards that have none. Includes shared memory if there are carve-outs.
    std::vector<Bytes> carve_outs;  ///< The sizes that shared memory can take out of it, rising.
    GlobalCaching global_loads = GlobalCaching::never;
    bool fetches_whole_lines = false;
    bool allocates_on_store = false;
    bool merges_requests = false;  ///< Those for one line, while they wait to leave the SM.
    bool splits_misses = false;    ///< A miss passes the data banks in the tag stage's parts.
    bool caches_local = false;
    bool has_read_only_path = false;    ///< ld.global.nc is cached even where plain loads are not.
    Bytes read_only_size;               ///< Zero where the read-only path goes through L1 itself.
    Bytes constant_size{2048};          ///< Of the constant cache beside it.
    unsigned buffered_writes = 28;      ///< Lines in which stores merge, if requests do.
    unsigned misses_in_flight = 768;    ///< In lines, if L1 has room for that many.
    unsigned queue_entries = 15;        ///< Accesses of one sub-core that can wait for it.
    unsigned shared_queue_entries = 5;  ///< The same for shared memory and constants.
    unsigned pipe_entries = 0;          ///< Global accesses on their way from those queues to it.
    unsigned waiting_lookups = 0;  ///< That it can hold until their lines arrive; 0 for no limit.
    unsigned lanes_per_pass = 32;  ///< For 4-byte words; wider words go in smaller groups.
    Cycles uncached_line;  ///< What the answer to a load that is not cached takes of the banks.
    Cycles replay;         ///< How long a warp waits for each wavefront after an access's first.

    /// As on Maxwell and Pascal, whose shared memory has banks of its own.
    bool is_apart_from_shared() const { return size > Bytes{} && carve_outs.empty(); }
};

struct L2Cache {
    Bytes size;  ///< Zero on cards that have none.
    unsigned partitions = 1;
    Bytes slice_size{128 << 10};
    /// A mask of the five lowest bits of a line's number: those that do not change its slice.
    unsigned unhashed_bits = 1;
    unsigned dirty_ways = 7;     ///< Of 16, at which a set that takes in a line writes one back.
    unsigned sms_per_group = 1;  ///< As in a GPC. A group is wired to one partition.
    unsigned merging_sms = 1;    ///< Of a group, whose simultaneous reads of a line become one.
};

struct Dram {
    std::string type;
    Bytes capacity;
    unsigned bus_bits = 0;
    BytesPerSecond peak;
    unsigned channels_per_slice = 1;
    Bytes fetch_size;  ///< The least that a load brings in.
    Bytes row_size;  ///< Of the addresses of one slice, as many in a row as one activation serves.
    bool completes_partial_sectors = false;  ///< Reads a partly written sector first, as ECC must.
    bool completion_stops_slice = false;     ///< If a write comes for that line meanwhile.
    /// Partitions that addresses are dealt to in turn; 0 if they are hashed.
    unsigned plain_partitions = 0;
};

/// The last level of address translation.
struct Translation {
    Bytes reach;               ///< Zero if it is not modelled.
    Bytes page_size{2 << 20};  ///< What one entry covers.
    Cycles miss;               ///< Between two misses, when the page walkers are all busy.
};

/// The errors of the kernels that one kind of unit limits.
struct ClassErrors {
    double mean = 0;
    /// Nine measured times in ten lay between these multiples of the predicted one.
    double low = 1;
    double high = 1;

    bool operator==(const ClassErrors&) const = default;
};

/// How far predicted times were from measured ones on this card, on kernels that no fit has seen.
struct Validation {
    unsigned cases = 0;
    double mean_time_error = 0;  ///< As a fraction.
    std::string method;
    /// The same where the schedule is estimated from PTX, if that has been measured.
    std::optional<double> mean_time_error_without_ptxas;
    std::map<std::string, ClassErrors, std::less<>> classes;  ///< By the class's name.
};

enum class Basis { documented, measured, fitted, assumed };

struct Provenance {
    Basis basis = Basis::assumed;
    std::string source;
};

/// Everything that the model knows of one GPU.
struct Card {
    std::string id;          ///< As typed after --gpu: "t4".
    std::string name;        ///< "Tesla T4".
    std::string generation;  ///< "Turing".
    ComputeCapability cc;
    unsigned sms = 0;
    unsigned sms_per_tpc = 1;  ///< The SMs of one TPC: all that a cc 1.x profiler watches.
    Hertz rated_clock;         ///< The boost clock that the vendor and the driver state.
    Hertz clock;               ///< That the SMs hold under load.
    LaunchLimits limits;
    RuleNames rules;
    L1Cache l1;
    L2Cache l2;
    Dram dram;
    Translation tlb;
    BytesPerSecond host_link;  ///< What a copy from or to pinned host memory reaches.
    Timing timing;
    std::optional<Validation> validation;
    std::map<std::string, Provenance> provenance;  ///< By key, such as "l2.size".

    /// A sentence for the report if this card stands in for the one that was asked for.
    std::string stand_in_note;
    bool stands_in_for_another_card = false;  ///< Its sizes and times are then not the user's.
};

std::string_view name_of(Basis basis);  ///< "documented"

}  // namespace warpcost::arch

namespace warpcost {

std::string to_string(ComputeCapability cc);  ///< "7.5"

}  // namespace warpcost
