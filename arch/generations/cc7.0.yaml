# L1 and shared memory are one fast array, and a whole warp is one request.
format: 2
extends: common
aliases: [volta]
stand_in: v100
generation: Volta
cc: 7.0
sources:
  paired-lanes: https://forums.developer.nvidia.com/t/unexpected-shared-memory-bank-conflict/77228/2
limits:
  shared_per_sm: 96 KiB (documented, guide)
  shared_per_block: 96 KiB (documented, guide)
rules:
  shared: banks_32_paired (documented, paired-lanes)
l1:
  size: 128 KiB (documented, guide)
  carve_outs: 0, 8, 16, 32, 64, 96 KiB (documented, guide)
  allocates_on_store: true (measured, accel-sim)
  merges_requests: true (assumed, as on Hopper)
  waiting_lookups: 600 (assumed, near an H100's)
  pipe_entries: 5 (assumed, near an H100's)
  splits_misses: true (assumed, as on Hopper)
l2:
  slice_size: 96 KiB (assumed, the usual slice of this generation)
timing:
  issue_rate: 4 (assumed, the throughput table of the guide)
  alu_rate: 2 (documented, guide)
  fma_rate: 2 (documented, guide)
  half_rate: 2 (documented, guide)
  fp64_rate: 1 (documented, guide)
  special_rate: 0.5 (documented, guide)
  tensor_rate: 0.25 (assumed, the throughput table of the guide)
  register_conflict: 0.6 cycles (assumed, as on an H100)
  wide_multiply: 2.5 cycles (assumed, near an H100's)
  loaded_register: 0.2 cycles (assumed, near an H100's)
  wide_address: 0.2 cycles (assumed, near an H100's)
  shared_latency: 19 cycles (assumed, from the figures of gpu-benches and mt4g)
  l1_latency: 28 cycles (assumed, from the figures of gpu-benches and mt4g)
  l2_latency: 212 cycles (assumed, from the figures of gpu-benches and mt4g)
  dram_latency: 428 cycles (assumed, from the figures of gpu-benches and mt4g)
