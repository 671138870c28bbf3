#pragma once

#include "warpcost/units.hpp"

namespace warpcost::arch {

/// The latencies of a card's units, and how long each is busy with one piece of work. All cycles
/// are an SM's. A flit is 32 B on a link: a sector, or the mask of a write to part of one.
struct Timing {
    Seconds launch_cost;       ///< An empty kernel, from cold.
    Seconds warm_launch_cost;  ///< The same in a stream of launches.
    Cycles block_interval;     ///< Between the starts of two blocks anywhere on the card.
    Cycles block_turnaround;   ///< From a block's last instruction to its successor's first.
    Cycles warp_interval;      ///< Between the starts of a block's warps.
    Cycles instruction_fetch;  ///< Of each instruction, the first time that an SM comes to it.

    /// How much longer than on Volta a warp stalls between instructions that depend on each other.
    double instruction_latency = 0;
    Cycles shared_latency;
    Cycles l1_latency;
    Cycles operand_latency;  ///< Until an access that leaves its queue frees its registers.
    // From a load to the use of its value.
    Cycles l2_latency;
    Cycles l2_latency_spread;      ///< How much nearer or farther a slice can be.
    Cycles far_l2_latency;         ///< From the other partition, where there are two.
    Cycles dram_latency;           ///< The mean of both partitions.
    Cycles translation_latency;    ///< More for a cold launch's first load, which misses the TLBs.
    Cycles constant_miss_latency;  ///< Beyond that of a hit.
    Cycles bulk_latency;  ///< What a bulk copy takes in the SM, in place of L1 and its port.
    Cycles remote_latency;
    Cycles barrier_latency;
    Cycles cluster_barrier_latency;
    Cycles product_latency;  ///< Of wgmma, after its last product.

    // Warp instructions per cycle of one SM.
    double issue_rate = 0;
    double alu_rate = 0;
    double fma_rate = 0;
    double half_rate = 0;
    double fp64_rate = 0;
    double special_rate = 0;
    double tensor_rate = 0;     ///< In half-precision 16x8x16 products.
    double warpgroup_rate = 0;  ///< The same for wgmma.
    /// The share of its clock that an SM keeps while wgmma runs at half of its peak.
    double warpgroup_clock = 0;
    double warpgroup_clock_slope = 0;  ///< How much lower that is at the peak than when idle.
    double warpgroup_issue_share = 0;  ///< Of its rate, that a scheduler keeps while wgmma runs.

    // What a scheduler loses, beyond the cycle of issue.
    Cycles register_conflict;  ///< For each operand that shares its bank with another.
    Cycles narrow_multiply;    ///< For a product of 32-bit integers.
    Cycles wide_multiply;      ///< For a product of 64 bits.
    Cycles wide_address;       ///< For an access whose address is in a pair of registers.
    Cycles loaded_register;    ///< For each register that a load writes.

    Cycles memory_instruction;  ///< The least that a load, store or shuffle takes.
    Cycles l1_request;          ///< The least that one to global or local memory takes of L1.
    Cycles l1_wavefront;
    Cycles shared_wavefront;
    Cycles l1_write_request;  ///< What each line of a store takes from L1's data stage.
    Cycles barrier_instruction;
    Cycles texture_request;
    Cycles constant_pass;
    Cycles constant_miss;
    Cycles bulk_line;

    // An SM's own link takes the longer of a packet's request and its flits.
    Cycles port_read_request;
    Cycles port_read_sector;
    Cycles port_write_request;
    Cycles port_write_sector;
    Cycles port_latency;  ///< The least that a packet stays in the SM, as a part of L2's latency.
    Cycles port_backlog;  ///< How long a packet can wait for the link before L1 takes no more.
    Cycles write_buffer_wait;  ///< For another store, before the buffered lines leave.
    Cycles remote_sector;      ///< To or from another SM of the cluster.
    Cycles gpc_read_flit;
    Cycles gpc_write_flit;
    Cycles crossbar_backlog;  ///< How long a packet can wait before its SM stops sending.

    // In one slice of L2.
    Cycles slice_request;
    Cycles slice_read_sector;
    Cycles slice_write_flit;
    Cycles partition_flit;         ///< On the link to the same slice of the other partition.
    Cycles slice_atomic_sector;    ///< Of one that is updated in part.
    Cycles float_atomic_pass;      ///< A sum has to wait for the one before on its sectors.
    unsigned waiting_writes = 0;   ///< That it can hold while their lines come from DRAM.
    unsigned waiting_atomics = 0;  ///< The same, in sectors.

    double dram_efficiency = 0;        ///< The share of the peak that dense reads reach.
    double dram_write_efficiency = 0;  ///< Of writes, against reads.
    // What a channel could have moved, in bytes, during the commands of a transfer, a move to
    // another 256 B, or the extra work of a sector that is written in part.
    double dram_line_cost = 0;
    double dram_open_cost = 0;
    double dram_write_open_cost = 0;
    double dram_partial_cost = 0;
    Cycles dram_turnaround;  ///< What a channel loses by going from reads to writes and back.
    Cycles dram_refresh;     ///< How long a bank is away, once in each interval.
    Cycles dram_refresh_interval;
    Cycles dram_loaded_latency;  ///< What a read waits longer while its channel is always busy.
    Cycles dram_row_time;        ///< How long a row stays open for further transfers.
    Cycles dram_backlog;         ///< How long a transfer can wait before its slice takes no more.
};

}  // namespace warpcost::arch
