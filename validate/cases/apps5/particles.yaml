source: particles.cu
cases:
  - name: triangle_morton_codes
    kernel: triangle_morton_codes
    grid: [1172]
    block: [256]
    args:
      vertices: {type: f32, count: 450000, fill: random, seed: 1}
      corners: {type: i32, count: 900000, fill: random, below: 150000, seed: 2}
      codes: {type: u32, count: 300000}
      ids: {type: i32, count: 300000}
      n: 300000
  - name: harmonic_bond_forces
    kernel: harmonic_bond_forces
    grid: [7813]
    block: [128]
    args:
      positions: {type: f32, count: 4000064, fill: random, seed: 1}
      gaps: {type: i32, count: 1000000, fill: random, below: 12, seed: 2}
      types: {type: u8, count: 1000000, fill: random, below: 40, seed: 3}
      parameters: {type: f32, count: 80}
      forces: {type: f32, count: 3000048, fill: zero}
      n: 1000000
  - name: bfs_bottom_up
    kernel: bfs_bottom_up
    grid: [4096]
    block: [256]
    args:
      starts: {type: i32, count: 1048577, fill: iota, step: 16}
      edges: {type: i32, count: 16777216, fill: random, below: 1048576, seed: 1}
      levels: {type: i32, count: 1048576, fill: random, below: 6, seed: 2}
      parents: {type: i32, count: 1048576}
      frontier: 3
      unvisited: 4
  - name: nearest_point_brute_force
    kernel: nearest_point_brute_force
    grid: [128]
    block: [128]
    args:
      queries: {type: f32, count: 49152, fill: random, seed: 1}
      points: {type: f32, count: 6144, fill: random, seed: 2}
      nearest: {type: i32, count: 16384}
      distances: {type: f32, count: 16384}
      n: 2048
  - name: heston_store_paths
    kernel: heston_store_paths
    grid: [512]
    block: [256]
    args:
      prices: {type: f32, count: 6553600}
      variances: {type: f32, count: 6553600}
      steps: 50
      dt: 0.02
      correlation: -0.7
  - name: cloth_springs
    kernel: cloth_springs
    grid: [16, 16]
    block: [16, 16]
    args:
      now: {type: f32, count: 262144, fill: random, seed: 1}
      before: {type: f32, count: 262144, fill: random, seed: 2}
      next: {type: f32, count: 262144}
      n: 256
      rest: 0.1
      stiffness: 0.01
  - name: common_neighbours_bitset
    kernel: common_neighbours_bitset
    grid: [16384]
    block: [256]
    args:
      ends: {type: i32, count: 262144, fill: random, below: 16384, seed: 1}
      adjacency: {type: u64, count: 4194304}
      common: {type: i32, count: 131072}
      words: 256
  - name: drift_and_wrap
    kernel: drift_and_wrap
    grid: [11719]
    block: [256]
    args:
      positions: {type: f64, count: 9000000, fill: random, seed: 1}
      velocities: {type: f64, count: 9000000, fill: random, seed: 2}
      moved: {type: f64, count: 9000000}
      images: {type: i32, count: 9000000, fill: zero}
      dt: 0.02
      n: 3000000
