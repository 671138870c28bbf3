format: 2
extends: cc9.0
name: H200 SXM
sms: 132 (documented, gpu-database)
clock: 1980 MHz (documented, gpu-database)
l2:
  size: 60 MiB (documented, as the device reports it)
dram:
  type: HBM3e (documented, gpu-database)
  capacity: 141 GiB (documented, gpu-database)
  bus_bits: 6016 (documented, as the device reports it)
  peak: 4800 GB/s (documented, gpu-database)
l1:
  misses_in_flight: 1030 (measured, validate/measurements/h200, probe flight_of_one_sm)
  queue_entries: 31 (measured, validate/measurements/h200, probe burst_to_l1)
  shared_queue_entries: 5 (measured, validate/measurements/h200, probe burst_to_banks)
  waiting_lookups: 607 (measured, validate/measurements/h200, probe lookups_of_one_sm)
  pipe_entries: 5 (measured, validate/measurements/h200, probe burst_before_shared)
timing:
  launch_cost: 1.25 us (measured, validate/measurements/h200, probe empty_one_warp)
  warm_launch_cost: 877 ns (measured, validate/measurements/h200, probe empty_one_warp)
  block_interval: 1.19 cycles (measured, validate/measurements/h200, probe blocks_of_32)
  block_turnaround: 308 cycles (measured, validate/measurements/h200, probe blocks_that_wait)
  warp_interval: 1.34 cycles (measured, validate/measurements/h200, probe blocks_of_1024)
  instruction_fetch: 2.13 cycles (measured, validate/measurements/h200, probe code_run_once)
  shared_latency: 23 cycles (measured, validate/measurements/h200, probe latency_shared_long)
  l1_latency: 30.4 cycles (measured, validate/measurements/h200, probe latency_l1_lane_long)
  operand_latency: 8.21 cycles (measured, validate/measurements/h200, probe latency_stored_register)
  l2_latency: 278 cycles (measured, validate/measurements/h200, probe latency_l2_lane_long)
  far_l2_latency: 493 cycles (measured, validate/measurements/h200, probe atom_latency)
  dram_latency: 686 cycles (measured, validate/measurements/h200, probe latency_dram_lane_long)
  translation_latency: 632 cycles (measured, validate/measurements/h200, probe tiny_read)
  constant_miss_latency: 58 cycles (measured, validate/measurements/h200, probe latency_constant_miss)
  bulk_latency: 29.3 cycles (measured, validate/measurements/h200, probe latency_bulk)
  remote_latency: 177 cycles (measured, validate/measurements/h200, probe latency_peer)
  barrier_latency: 2.08 cycles (measured, validate/measurements/h200, probe barrier_64)
  cluster_barrier_latency: 39.8 cycles (measured, validate/measurements/h200, probe barrier_of_cluster)
  product_latency: 28.5 cycles (measured, validate/measurements/h200, probe latency_wgmma)
  tensor_rate: 0.592 (measured, validate/measurements/h200, probe rate_tensor)
  warpgroup_issue_share: 0.35 (measured, validate/measurements/h200, probe compute_beside_wgmma)
  register_conflict: 0.508 cycles (measured, validate/measurements/h200, probe rate_fp32_mixed)
  wide_multiply: 2.44 cycles (measured, validate/measurements/h200, probe l1_step_1)
  wide_address: 0.186 cycles (measured, validate/measurements/h200, probe compute_beside_loads)
  l1_wavefront: 1.04 cycles (measured, validate/measurements/h200, probe l1_step_32)
  shared_wavefront: 1 cycles (measured, validate/measurements/h200, probe shared_step_32)
  l1_write_request: 0.227 cycles (measured, validate/measurements/h200, probe l1_store_among_loads)
  barrier_instruction: 2.11 cycles (measured, validate/measurements/h200, probe barrier_256_full)
  constant_pass: 2.03 cycles (measured, validate/measurements/h200, probe constant_hits)
  constant_miss: 19.2 cycles (measured, validate/measurements/h200, probe constant_misses)
  bulk_line: 1.12 cycles (measured, validate/measurements/h200, probe rate_bulk)
  port_read_request: 1.06 cycles (measured, validate/measurements/h200, probe l2_read_sectors_one)
  port_read_sector: 0.26 cycles (measured, validate/measurements/h200, probe l2_read_wide_one)
  port_write_sector: 1.01 cycles (measured, validate/measurements/h200, probe l2_write_wide_one)
  port_backlog: 26 cycles (measured, validate/measurements/h200, probe burst_to_link)
  remote_sector: 1.86 cycles (measured, validate/measurements/h200, probe rate_peer)
  gpc_read_flit: 0.0496 cycles (measured, validate/measurements/h200, probe l2_read_wide_all)
  slice_request: 1.16 cycles (measured, validate/measurements/h200, probe l2_read_sectors_all)
  slice_write_flit: 1.1 cycles (measured, validate/measurements/h200, probe l2_write_partial_all)
  partition_flit: 1.14 cycles (measured, validate/measurements/h200, probe atom_int_scattered)
  slice_atomic_sector: 1.47 cycles (measured, validate/measurements/h200, probe red_int_one_word)
  float_atomic_pass: 3.5 cycles (measured, validate/measurements/h200, probe red_float_one_word)
  waiting_atomics: 302 (measured, validate/measurements/h200, probe red_int_from_dram)
  dram_efficiency: 0.975 (measured, validate/measurements/h200, probe dense_read_float4)
  dram_write_efficiency: 0.957 (measured, validate/measurements/h200, probe dense_write_float4)
  dram_line_cost: 38 (measured, validate/measurements/h200, probe sparse_read_128)
  dram_open_cost: 90.7 (measured, validate/measurements/h200, probe random_read_4)
  dram_write_open_cost: 135 (measured, validate/measurements/h200, probe random_write_32)
  dram_turnaround: 236 cycles (measured, validate/measurements/h200, probe dense_update)
  dram_loaded_latency: 160 cycles (measured, validate/measurements/h200, probe flight_16_warps_4_float)
validation:
  cases: 100
  mean_time_error: 0.057
  mean_time_error_without_ptxas: 0.106
  method: held-out kernels
  classes:
    compute: {mean: 0.067, low: 0.946, high: 1.168}
    dram: {mean: 0.068, low: 0.865, high: 1.179}
    l1: {mean: 0.063, low: 0.926, high: 1.293}
    l2: {mean: 0.081, low: 0.919, high: 1.256}
    latency: {mean: 0.061, low: 0.933, high: 1.163}
    launch: {mean: 0.049, low: 0.922, high: 1.121}
