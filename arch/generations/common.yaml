# What holds for most generations. Every other file here extends it, directly or not.
format: 1
sources:
  guide: https://docs.nvidia.com/cuda/cuda-c-programming-guide/
  guide-4.2: https://developer.download.nvidia.com/compute/DevZone/docs/html/C/doc/CUDA_C_Programming_Guide.pdf
  best-practices: https://docs.nvidia.com/cuda/cuda-c-best-practices-guide/
  occupancy: cuda_occupancy.h of the CUDA Toolkit 13.0
  accel-sim: https://github.com/accel-sim/accel-sim-framework/tree/2260456ea5e6
  gpu-benches: https://github.com/te42kyfo/gpu-benches/tree/1c36d509ee71
  gpu-database: https://github.com/reox007/RightNow-GPU-Database/blob/77fae385d42a/data/nvidia/all.json
  mt4g: https://github.com/caps-tum/mt4g/tree/4cc55662a954/sample_results
sms_per_cluster: 2 (assumed, usual since Pascal)
host_link: 12 GB/s (assumed, about what PCIe 3.0 x16 delivers)
limits:
  threads_per_block: 1024 (documented, guide)
  block: 1024 x 1024 x 64 (documented, guide)
  grid: 2147483647 x 65535 x 65535 (documented, guide)
  threads_per_sm: 2048 (documented, guide)
  blocks_per_sm: 32 (documented, occupancy)
  registers_per_sm: 65536 (documented, guide)
  registers_per_thread: 255 (documented, guide)
  register_granule: 256 (documented, occupancy)
  register_partitions: 4 (documented, occupancy)
  shared_per_block: 48 KiB (documented, guide)
  shared_reserved_per_block: 0 B (documented, guide)
  shared_granule: 256 B (documented, occupancy)
rules:
  global: sectors (documented, best-practices)
  shared: banks_32 (documented, guide)
  constant_lanes: 32 (documented, best-practices)
l1:
  carve_outs: none (documented, guide)
  global_loads: by_default (documented, best-practices)
  fetches_whole_lines: false (documented, best-practices)
  allocates_on_store: false (measured, accel-sim)
  caches_local: true (documented, guide)
  has_read_only_path: true (documented, guide)
  read_only_size: 0 B (documented, guide)
  lanes_per_pass: 32 (measured, gpu-benches)
l2:
  halves: 1 (assumed, only the largest chips are known to be split)
dram:
  fetch_size: 32 B (measured, accel-sim)
  plain_partitions: 0 (assumed, addresses are hashed)
timing:
  l1_latency: 33 cycles (assumed, typical of the cards in gpu-benches)
  l2_latency: 220 cycles (assumed, typical of the cards in gpu-benches)
  dram_latency: 550 cycles (assumed, typical of the cards in gpu-benches)
  dram_efficiency: 0.85 (assumed, typical of the measured cards)
  launch_cost: 2.7 us (assumed, as measured on an H100)
