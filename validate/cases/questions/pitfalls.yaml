cases:
- name: r01_registers_swapped
  source: cpasync_swapped.cu
  kernel: registers_swapped
  grid: [1056]
  block: [256]
  args:
    in: {type: u32, count: 2097152, fill: zero}
    out: {type: u32, count: 270336}
    rounds: 32
    pieces: 524288
- name: r01_async_cg_swapped
  source: cpasync_swapped.cu
  kernel: async_cg_swapped
  grid: [1056]
  block: [256]
  args:
    in: {type: u32, count: 2097152, fill: zero}
    out: {type: u32, count: 270336}
    rounds: 32
    pieces: 524288
- name: r01_async_ca_swapped
  source: cpasync_swapped.cu
  kernel: async_ca_swapped
  grid: [1056]
  block: [256]
  args:
    in: {type: u32, count: 2097152, fill: zero}
    out: {type: u32, count: 270336}
    rounds: 32
    pieces: 524288
- name: r01_async_cg_straight
  source: cpasync_swapped.cu
  kernel: async_cg_straight
  grid: [1056]
  block: [256]
  args:
    in: {type: u32, count: 2097152, fill: zero}
    out: {type: u32, count: 270336}
    rounds: 32
    pieces: 524288
- name: r02_lds128_apart
  source: lds128.cu
  kernel: wide_reads
  grid: [3071]
  block: [256]
  args:
    out: {type: f32, count: 786176}
    pitch: 8
    rounds: 360
- name: r02_lds128_packed
  source: lds128.cu
  kernel: wide_reads
  grid: [3071]
  block: [256]
  args:
    out: {type: f32, count: 786176}
    pitch: 1
    rounds: 360
- name: r03_sum_f32
  source: packed_bf16.cu
  kernel: sum_f32
  grid: [8192]
  block: [256]
  args:
    a: {type: f32, count: 16777216}
    b: {type: f32, count: 16777216}
    c: {type: f32, count: 16777216}
- name: r03_sum_bf16
  source: packed_bf16.cu
  kernel: sum_bf16
  grid: [8192]
  block: [256]
  args:
    a: {type: f32, count: 8388608}
    b: {type: f32, count: 8388608}
    c: {type: f32, count: 8388608}
- name: r06_mma_quadpair
  source: mma_quadpair.cu
  kernel: quad_products
  grid: [1056]
  block: [256]
  args:
    a: {type: f16, count: 1081344}
    b: {type: f16, count: 1081344}
    d: {type: f32, count: 2162688}
    rounds: 32
- name: r08_store_plain
  source: stmatrix_pitch.cu
  kernel: store_plain
  grid: [1056]
  block: [128]
  args:
    out: {type: u32, count: 135168}
    rounds: 64
- name: r08_store_padded
  source: stmatrix_pitch.cu
  kernel: store_padded
  grid: [1056]
  block: [128]
  args:
    out: {type: u32, count: 135168}
    rounds: 64
- name: r09_constant_divergent
  source: table_homes.cu
  kernel: look_constant
  grid: [4096]
  block: [256]
  args:
    seeds: {type: u32, count: 1048576, fill: random, below: 2147483647, seed: 1}
    out: {type: f32, count: 1048576}
    mask: -1
- name: r09_constant_uniform
  source: table_homes.cu
  kernel: look_constant
  grid: [4096]
  block: [256]
  args:
    seeds: {type: u32, count: 1048576, fill: random, below: 2147483647, seed: 1}
    out: {type: f32, count: 1048576}
    mask: -32
- name: r09_global_divergent
  source: table_homes.cu
  kernel: look_global
  grid: [4096]
  block: [256]
  args:
    seeds: {type: u32, count: 1048576, fill: random, below: 2147483647, seed: 1}
    table: {type: f32, count: 256}
    out: {type: f32, count: 1048576}
    mask: -1
- name: r09_global_uniform
  source: table_homes.cu
  kernel: look_global
  grid: [4096]
  block: [256]
  args:
    seeds: {type: u32, count: 1048576, fill: random, below: 2147483647, seed: 1}
    table: {type: f32, count: 256}
    out: {type: f32, count: 1048576}
    mask: -32
- name: r09_local_divergent
  source: table_homes.cu
  kernel: look_local
  grid: [4096]
  block: [256]
  args:
    seeds: {type: u32, count: 1048576, fill: random, below: 2147483647, seed: 1}
    out: {type: f32, count: 1048576}
    mask: -1
- name: r09_local_uniform
  source: table_homes.cu
  kernel: look_local
  grid: [4096]
  block: [256]
  args:
    seeds: {type: u32, count: 1048576, fill: random, below: 2147483647, seed: 1}
    out: {type: f32, count: 1048576}
    mask: -32
- name: r10_f16_256
  source: half_histogram.cu
  kernel: bins_f16
  grid: [256]
  block: [256]
  args:
    bins: {type: f16, count: 256, fill: zero}
    count: 256
- name: r10_f16_4096
  source: half_histogram.cu
  kernel: bins_f16
  grid: [1024]
  block: [256]
  args:
    bins: {type: f16, count: 4096, fill: zero}
    count: 4096
- name: r10_f32_256
  source: half_histogram.cu
  kernel: bins_f32
  grid: [16384]
  block: [256]
  args:
    bins: {type: f32, count: 256, fill: zero}
    count: 256
- name: r10_f32_4096
  source: half_histogram.cu
  kernel: bins_f32
  grid: [16384]
  block: [256]
  args:
    bins: {type: f32, count: 4096, fill: zero}
    count: 4096
- name: r10_f16x2_4096
  source: half_histogram.cu
  kernel: bins_f16x2
  grid: [4096]
  block: [256]
  args:
    bins: {type: f16, count: 4096, fill: zero}
    count: 4096
- name: r11_add_by_atomics
  source: hot_row_scatter.cu
  kernel: add_by_atomics
  grid: [1056]
  block: [256]
  args:
    table: {type: f32, count: 7424000, fill: zero}
    rows: {type: f32, count: 33554432}
    picks: {type: i32, count: 262144, fill: random, below: 116000, seed: 2}
    n: 262144
    targets: 58000
- name: r11_add_by_bulk
  source: hot_row_scatter.cu
  kernel: add_by_bulk
  grid: [1056]
  block: [256]
  args:
    table: {type: f32, count: 7424000, fill: zero}
    rows: {type: f32, count: 33554432}
    picks: {type: i32, count: 262144, fill: random, below: 116000, seed: 2}
    n: 262144
    targets: 58000
- name: r13_async_16k
  source: tile_reload.cu
  kernel: reload_async
  grid: [132]
  block: [128]
  shared: 16512
  args:
    in: {type: u32, count: 4096, fill: zero}
    out: {type: u32, count: 132}
    pieces: 1024
    rounds: 128
- name: r13_async_32k
  source: tile_reload.cu
  kernel: reload_async
  grid: [132]
  block: [128]
  shared: 32896
  args:
    in: {type: u32, count: 8192, fill: zero}
    out: {type: u32, count: 132}
    pieces: 2048
    rounds: 128
- name: r13_bulk_16k
  source: tile_reload.cu
  kernel: reload_bulk
  grid: [132]
  block: [128]
  shared: 16512
  args:
    in: {type: u32, count: 4096, fill: zero}
    out: {type: u32, count: 132}
    pieces: 1024
    rounds: 128
- name: r13_bulk_32k
  source: tile_reload.cu
  kernel: reload_bulk
  grid: [132]
  block: [128]
  shared: 32896
  args:
    in: {type: u32, count: 8192, fill: zero}
    out: {type: u32, count: 132}
    pieces: 2048
    rounds: 128
- name: r14_bias_streamed
  source: streamed_bias.cu
  kernel: bias_streamed
  grid: [2048, 16]
  block: [128]
  args:
    in: {type: f16, count: 33554432}
    bias: {type: f16, count: 2097152}
    out: {type: f16, count: 33554432}
- name: r14_bias_kept
  source: streamed_bias.cu
  kernel: bias_kept
  grid: [2048, 16]
  block: [128]
  args:
    in: {type: f16, count: 33554432}
    bias: {type: f16, count: 2097152}
    out: {type: f16, count: 33554432}
- name: r19_spill_local
  source: spill_homes.cu
  kernel: spill_local
  grid: [1056]
  block: [256]
  args:
    in: {type: f32, count: 18432}
    out: {type: f32, count: 270336}
    rounds: 128
- name: r19_spill_shared
  source: spill_homes.cu
  kernel: spill_shared
  grid: [1056]
  block: [256]
  args:
    in: {type: f32, count: 18432}
    out: {type: f32, count: 270336}
    rounds: 128
- name: r19_spill_none
  source: spill_homes.cu
  kernel: spill_none
  grid: [1056]
  block: [256]
  args:
    in: {type: f32, count: 18432}
    out: {type: f32, count: 270336}
    rounds: 128
