source: lattices.cu
cases:
  - name: lbm_d3q7_indirect
    kernel: lbm_d3q7_indirect
    grid: [11719]
    block: [256]
    args:
      f: {type: f32, count: 21000064}
      offsets: {type: i32, count: 18000000, fill: random, below: 64, seed: 1}
      velocity: {type: f32, count: 9000000}
      next: {type: f32, count: 21000000}
      cells: 3000000
      rate: 1.2
  - name: weno5_reconstruct
    kernel: weno5_reconstruct
    grid: [8, 1024]
    block: [128]
    args:
      u: {type: f64, count: 1052672, fill: random, seed: 1}
      faces: {type: f64, count: 1048576}
      nx: 1024
  - name: horizontal_diffusion
    kernel: horizontal_diffusion
    grid: [8, 32, 60]
    block: [32, 8]
    args:
      in: {type: f64, count: 4056000, fill: random, seed: 1}
      coefficients: {type: f64, count: 4056000}
      out: {type: f64, count: 4056000}
      pitch: 260
  - name: cardiac_tissue_step
    kernel: cardiac_tissue_step
    grid: [38, 38]
    block: [16, 16]
    args:
      voltage: {type: f32, count: 360000, fill: random, seed: 1}
      recovery: {type: f32, count: 360000, fill: random, seed: 2}
      next_voltage: {type: f32, count: 360000}
      next_recovery: {type: f32, count: 360000}
      n: 600
      dt: 0.02
  - name: clover_term_apply
    kernel: clover_term_apply
    grid: [2592]
    block: [128]
    args:
      diagonals: {type: f32, count: 3981312}
      triangles: {type: f32, count: 19906560}
      in: {type: f32, count: 7962624}
      out: {type: f32, count: 7962624}
      sites: 331776
  - name: eikonal_tiles
    kernel: eikonal_tiles
    grid: [48, 48]
    block: [16, 16]
    args:
      times: {type: f32, count: 589824, fill: random, seed: 1}
      slowness: {type: f32, count: 589824, fill: random, seed: 2}
      next: {type: f32, count: 589824}
      n: 768
      spacing: 0.05
  - name: absorbing_layers_x
    kernel: absorbing_layers_x
    grid: [25, 200]
    block: [20, 8]
    args:
      fields: {type: f32, count: 48000000}
      memory: {type: f32, count: 4800000}
      damping: {type: f32, count: 20}
      n: 200
  - name: ising_measure_replicas
    kernel: ising_measure_replicas
    grid: [16, 96]
    block: [256]
    args:
      spins: {type: u8, count: 3145728, fill: random, below: 2, seed: 1}
      totals: {type: i32, count: 192, fill: zero}
      n: 32
