# The rules of cc 7.0, with 256 KiB of L1 and an L2 of two partitions.
format: 2
extends: cc7.0
aliases: [hopper]
stand_in: h100
generation: Hopper
cc: 9.0
host_link: 50 GB/s (assumed, about what PCIe 5.0 x16 delivers)
sources:
  h100-counters: Nsight Compute counters of 142 launches on an H100 80GB HBM3
  h200-probes: The probes of `calibrate` on an H200, which has the same chip as an H100
  hopper-loops: Loops that each use one unit, timed by the clocks of an H100 and an H200
limits:
  shared_per_sm: 228 KiB (documented, guide)
  shared_per_block: 227 KiB (documented, guide)
  shared_reserved_per_block: 1 KiB (documented, guide)
  shared_granule: 128 B (documented, occupancy)
rules:
  counts_increments: true (measured, in the machine code of CUDA 13)
l1:
  size: 256 KiB (documented, guide)
  carve_outs: 0, 8, 16, 32, 64, 100, 132, 164, 196, 228 KiB (documented, guide)
  constant_size: 2 KiB (measured, hopper-loops)
  buffered_writes: 28 (measured, h100-counters)
  misses_in_flight: 1030 (measured, h200-probes)
  waiting_lookups: 607 (measured, h200-probes)
  pipe_entries: 5 (measured, h200-probes)
  queue_entries: 31 (measured, h200-probes)
  shared_queue_entries: 5 (measured, h200-probes)
l2:
  halves: 2 (measured, h100-counters)
  dirty_ways: 7 (measured, h100-counters)
  sms_per_group: 16 (assumed, the usual size of a GPC)
  merging_sms: 4 (measured, h100-counters)
  slice_size: 640 KiB (measured, h100-counters)
  unhashed_bits: 5 (measured, hopper-loops)
dram:
  completes_partial_sectors: true (measured, h100-counters)
  completion_stops_slice: true (measured, h200-probes)
  fetch_size: 64 B (measured, h100-counters)
  channels_per_slice: 2 (documented, HBM3 has pseudo-channels of 32 bits)
timing:
  fma_rate: 4 (documented, guide)
  fp64_rate: 2 (documented, guide)
  tensor_rate: 0.65 (assumed, the throughput table of the guide)
  warpgroup_rate: 1 (measured, hopper-loops)
  warpgroup_clock: 0.865 (measured, h100-counters)
  remote_sector: 2 cycles (measured, hopper-loops)
  constant_pass: 2 cycles (assumed, about as on an H100)
  half_rate: 4 (documented, guide)
  gpc_read_flit: 0.061 cycles (measured, hopper-loops)
  gpc_write_flit: 0.08 cycles (measured, hopper-loops)
  warpgroup_clock_slope: 0.14 (measured, h100-counters)
  alu_rate: 2 (documented, guide)
  dram_efficiency: 0.975 (measured, h100-counters)
  dram_write_efficiency: 1 (measured, h100-counters)
  warp_interval: 2 cycles (measured, hopper-loops)
  instruction_fetch: 2.9 cycles (measured, hopper-loops)
  shared_latency: 23 cycles (measured, hopper-loops)
  l1_latency: 31 cycles (measured, hopper-loops)
  l2_latency: 282 cycles (measured, hopper-loops)
  l2_latency_spread: 30 cycles (measured, hopper-loops)
  far_l2_latency: 497 cycles (measured, h200-probes)
  dram_latency: 690 cycles (measured, hopper-loops)
  constant_miss_latency: 70 cycles (measured, hopper-loops)
  bulk_line: 1.25 cycles (measured, hopper-loops)
  cluster_barrier_latency: 50 cycles (measured, hopper-loops)
  port_read_sector: 0.26 cycles (measured, hopper-loops)
  slice_read_sector: 0.59 cycles (measured, h100-counters)
  dram_refresh: 520 cycles (measured, hopper-loops)
  dram_refresh_interval: 3860 cycles (measured, hopper-loops)
  dram_turnaround: 180 cycles (measured, hopper-loops)
  dram_line_cost: 38 (measured, h100-counters)
  dram_open_cost: 64 (measured, h100-counters)
  dram_write_open_cost: 85 (measured, h100-counters)
  register_conflict: 0.6 cycles (measured, hopper-loops)
  port_backlog: 26 cycles (measured, h200-probes)
  write_buffer_wait: 24 cycles (measured, h100-counters)
  product_latency: 29 cycles (measured, h200-probes)
  warpgroup_issue_share: 0.35 (measured, h200-probes)
  texture_request: 8 cycles (documented, an SM has four texture units)
  memory_instruction: 1 cycles (documented, guide)
  wide_address: 0.186 cycles (measured, h200-probes)
  loaded_register: 0.2 cycles (measured, hopper-loops)
  waiting_atomics: 302 (measured, h200-probes)
  waiting_writes: 2 (assumed, to suit seen kernels)
