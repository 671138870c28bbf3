source: particles.cu
cases:
  - name: nbody_tiled
    kernel: nbody_tiled
    grid: [48]
    block: [128]
    args:
      bodies: {type: f32, count: 24576}
      accelerations: {type: f32, count: 24576}
      n: 6144
  - name: deposit_charge_2d
    kernel: deposit_charge_2d
    grid: [8192]
    block: [256]
    args:
      positions: {type: f32, count: 4194304, fill: random, seed: 1}
      density: {type: f32, count: 263169, fill: zero}
      cells: 512
  - name: bfs_expand_level
    kernel: bfs_expand_level
    grid: [4096]
    block: [256]
    args:
      levels: {type: i32, count: 1048576, fill: random, below: 8, seed: 1}
      starts: {type: i32, count: 1048576, fill: iota, step: 16}
      degrees: {type: i32, count: 1048576, fill: random, below: 17, seed: 2}
      edges: {type: i32, count: 16777216, fill: random, below: 1048576, seed: 3}
      frontier: {type: u8, count: 1048576, fill: zero}
      level: 3
  - name: asian_option_paths
    kernel: asian_option_paths
    grid: [1024]
    block: [256]
    args:
      payoffs: {type: f32, count: 1024}
      steps: 64
      drift: 0.0004
      volatility: 0.025
  - name: leapfrog_float3
    kernel: leapfrog_float3
    grid: [7813]
    block: [256]
    args:
      positions: {type: f32, count: 6000000}
      velocities: {type: f32, count: 6000000}
      forces: {type: f32, count: 6000000}
      dt: 0.001
      n: 2000000
  - name: leapfrog_float3_small
    kernel: leapfrog_float3
    grid: [196]
    block: [256]
    args:
      positions: {type: f32, count: 150000}
      velocities: {type: f32, count: 150000}
      forces: {type: f32, count: 150000}
      dt: 0.001
      n: 50000
