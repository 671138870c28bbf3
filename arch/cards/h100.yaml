format: 2
extends: cc9.0
name: H100 SXM 80GB
aliases: [H100 80GB HBM3, H100 SXM, H100 SXM5]
sms: 132 (documented, mt4g)
clock: 1980 MHz (documented, mt4g)
l2:
  size: 50 MiB (documented, mt4g)
dram:
  type: HBM3 (documented, mt4g)
  capacity: 80 GiB (documented, mt4g)
  bus_bits: 5120 (documented, mt4g)
  peak: 3352 GB/s (documented, mt4g)
timing:
  launch_cost: 1.97 us (measured, validate/measurements/h100, probe empty_one_warp)
  warm_launch_cost: 1.09 us (measured, validate/measurements/h100, probe empty_one_warp)
  block_interval: 1.19 cycles (measured, validate/measurements/h100, probe blocks_of_32)
  block_turnaround: 314 cycles (measured, validate/measurements/h100, probe blocks_that_wait)
  warp_interval: 1.14 cycles (measured, validate/measurements/h100, probe blocks_of_1024)
  instruction_fetch: 2.35 cycles (measured, validate/measurements/h100, probe code_run_once)
  shared_latency: 23 cycles (measured, validate/measurements/h100, probe latency_shared_long)
  l1_latency: 30.7 cycles (measured, validate/measurements/h100, probe latency_l1_lane_long)
  operand_latency: 8.2 cycles (measured, validate/measurements/h100, probe latency_stored_register)
  l2_latency: 278 cycles (measured, validate/measurements/h100, probe latency_l2_lane_long)
  dram_latency: 678 cycles (measured, validate/measurements/h100, probe latency_dram_lane_long)
  translation_latency: 532 cycles (measured, validate/measurements/h100, probe tiny_read)
  constant_miss_latency: 63.3 cycles (measured, validate/measurements/h100, probe latency_constant_miss)
  bulk_latency: 36.2 cycles (measured, validate/measurements/h100, probe latency_bulk)
  remote_latency: 180 cycles (measured, validate/measurements/h100, probe latency_peer)
  barrier_latency: 2.05 cycles (measured, validate/measurements/h100, probe barrier_64)
  cluster_barrier_latency: 52.7 cycles (measured, validate/measurements/h100, probe barrier_of_cluster)
  tensor_rate: 0.598 (measured, validate/measurements/h100, probe rate_tensor)
  register_conflict: 0.505 cycles (measured, validate/measurements/h100, probe rate_fp32_mixed)
  wide_multiply: 2.36 cycles (measured, validate/measurements/h100, probe l1_step_1)
  l1_wavefront: 1.03 cycles (measured, validate/measurements/h100, probe l1_step_32)
  shared_wavefront: 1 cycles (measured, validate/measurements/h100, probe shared_step_32)
  l1_write_request: 0.219 cycles (measured, validate/measurements/h100, probe l1_store_among_loads)
  barrier_instruction: 2.1 cycles (measured, validate/measurements/h100, probe barrier_256_full)
  constant_pass: 2.02 cycles (measured, validate/measurements/h100, probe constant_hits)
  constant_miss: 19.1 cycles (measured, validate/measurements/h100, probe constant_misses)
  bulk_line: 1.19 cycles (measured, validate/measurements/h100, probe rate_bulk)
  port_read_request: 1.04 cycles (measured, validate/measurements/h100, probe l2_read_sectors_one)
  port_read_sector: 0.26 cycles (measured, validate/measurements/h100, probe l2_read_wide_one)
  port_write_sector: 1 cycles (measured, validate/measurements/h100, probe l2_write_wide_one)
  remote_sector: 1.89 cycles (measured, validate/measurements/h100, probe rate_peer)
  gpc_read_flit: 0.0579 cycles (measured, validate/measurements/h100, probe l2_read_wide_all)
  slice_request: 1.15 cycles (measured, validate/measurements/h100, probe l2_read_sectors_all)
  slice_write_flit: 1.09 cycles (measured, validate/measurements/h100, probe l2_write_partial_all)
  partition_flit: 1.12 cycles (measured, validate/measurements/h100, probe atom_int_scattered)
  slice_atomic_sector: 1.46 cycles (measured, validate/measurements/h100, probe red_int_one_word)
  float_atomic_pass: 3.47 cycles (measured, validate/measurements/h100, probe red_float_one_word)
  dram_efficiency: 0.975 (measured, validate/measurements/h100, probe dense_read_float4)
  dram_write_efficiency: 0.99 (measured, validate/measurements/h100, probe dense_write_float4)
  dram_line_cost: 28.2 (measured, validate/measurements/h100, probe sparse_read_128)
  dram_open_cost: 77.3 (measured, validate/measurements/h100, probe random_read_4)
  dram_write_open_cost: 99.2 (measured, validate/measurements/h100, probe random_write_32)
  dram_turnaround: 163 cycles (measured, validate/measurements/h100, probe dense_update)
  dram_loaded_latency: 215 cycles (measured, validate/measurements/h100, probe flight_16_warps_4_float)
validation:
  cases: 100
  mean_time_error: 0.053
  mean_time_error_without_ptxas: 0.100
  method: held-out kernels
  classes:
    compute: {mean: 0.054, low: 0.949, high: 1.129}
    dram: {mean: 0.051, low: 0.925, high: 1.155}
    l1: {mean: 0.052, low: 0.929, high: 1.181}
    l2: {mean: 0.085, low: 0.908, high: 1.275}
    latency: {mean: 0.056, low: 0.930, high: 1.168}
    launch: {mean: 0.025, low: 0.956, high: 1.048}
