source: lattices.cu
cases:
  - name: lbm_d2q9_stream_aos
    kernel: lbm_d2q9_stream_aos
    grid: [64, 64]
    block: [16, 16]
    args:
      in: {type: f32, count: 9437184}
      out: {type: f32, count: 9437184}
      fluid: {type: i32, count: 1048576, fill: random, below: 20, seed: 1}
      n: 1024
  - name: spin_glass_multispin
    kernel: spin_glass_multispin
    grid: [4, 2048]
    block: [256]
    args:
      spins: {type: u64, count: 2097152}
      others: {type: u64, count: 2097152}
      bonds: {type: u64, count: 8388608}
      nx: 1024
      ny: 2048
  - name: spin_glass_multispin_small
    kernel: spin_glass_multispin
    grid: [1, 256]
    block: [128]
    args:
      spins: {type: u64, count: 32768}
      others: {type: u64, count: 32768}
      bonds: {type: u64, count: 131072}
      nx: 128
      ny: 256
  - name: staggered_dslash_soa
    kernel: staggered_dslash_soa
    grid: [4096]
    block: [128]
    args:
      links: {type: f32, count: 37748736}
      in: {type: f32, count: 3145728}
      out: {type: f32, count: 3145728}
      bits: 5
      sites: 524288
  - name: shallow_water_step
    kernel: shallow_water_step
    grid: [48, 192]
    block: [32, 8]
    args:
      in: {type: f32, count: 7096332}
      out: {type: f32, count: 7096332}
      pitch: 1538
      ratio: 0.1
  - name: gray_scott_four_steps
    kernel: gray_scott_four_steps
    grid: [64, 64]
    block: [32, 32]
    args:
      in: {type: f32, count: 4767872}
      out: {type: f32, count: 4718592}
      n: 1536
      feed: 0.04
      kill: 0.06
  - name: fdtd_3d_materials
    kernel: fdtd_3d_materials
    grid: [3, 48, 192]
    block: [64, 4]
    args:
      ez: {type: f32, count: 7077888}
      hx: {type: f32, count: 7077888}
      hy: {type: f32, count: 7077888}
      materials: {type: u8, count: 7077888, fill: random, below: 4, seed: 1}
      n: 192
