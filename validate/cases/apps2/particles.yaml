source: particles.cu
cases:
  - name: lennard_jones_lists
    kernel: lennard_jones_lists
    grid: [1024]
    block: [128]
    args:
      atoms: {type: f32, count: 532480, fill: random, seed: 1}
      neighbours: {type: i32, count: 6291456, fill: random, below: 2048, seed: 2}
      forces: {type: f32, count: 524288}
      n: 131072
      count: 48
      cutoff_squared: 0.5
  - name: pagerank_pull
    kernel: pagerank_pull
    grid: [3907]
    block: [256]
    args:
      starts: {type: i32, count: 1000001, fill: iota, step: 8}
      sources: {type: i32, count: 8000000, fill: random, below: 1000000, seed: 1}
      ranks: {type: f32, count: 1000000}
      out_degrees: {type: i32, count: 1000000}
      next: {type: f32, count: 1000000}
      n: 1000000
  - name: black_scholes_double
    kernel: black_scholes_double
    grid: [7813]
    block: [256]
    args:
      spot: {type: f64, count: 2000000, fill: random}
      strike: {type: f64, count: 2000000, fill: random}
      years: {type: f64, count: 2000000, fill: random}
      call: {type: f64, count: 2000000}
      put: {type: f64, count: 2000000}
      rate: 0.02
      volatility: 0.3
      n: 2000000
  - name: reorder_particles
    kernel: reorder_particles
    grid: [4096]
    block: [256]
    args:
      order: {type: i32, count: 1048576, fill: random, below: 1048576, seed: 1}
      positions: {type: f32, count: 4194304}
      velocities: {type: f32, count: 4194304}
      sorted_positions: {type: f32, count: 4194304}
      sorted_velocities: {type: f32, count: 4194304}
  - name: reorder_particles_small
    kernel: reorder_particles
    grid: [128]
    block: [256]
    args:
      order: {type: i32, count: 32768, fill: random, below: 32768, seed: 1}
      positions: {type: f32, count: 131072}
      velocities: {type: f32, count: 131072}
      sorted_positions: {type: f32, count: 131072}
      sorted_velocities: {type: f32, count: 131072}
  - name: kmeans_assign
    kernel: kmeans_assign
    grid: [1024]
    block: [256]
    args:
      points: {type: f32, count: 4194304}
      centres: {type: f32, count: 512}
      labels: {type: i32, count: 262144}
      clusters: 32
