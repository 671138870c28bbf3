source: particles.cu
cases:
  - name: bin_particles
    kernel: bin_particles
    grid: [7813]
    block: [256]
    args:
      positions: {type: f32, count: 8000000, fill: random, seed: 1}
      cells: {type: i32, count: 2000000}
      places: {type: i32, count: 2000000}
      counts: {type: i32, count: 262144, fill: zero}
      side: 64
      n: 2000000
  - name: material_points_to_grid
    kernel: material_points_to_grid
    grid: [2048]
    block: [128]
    args:
      offsets: {type: f32, count: 524288, fill: random, seed: 1}
      velocities: {type: f32, count: 524288}
      nodes: {type: f32, count: 201243, fill: zero}
      side: 256
      mass: 0.25
  - name: pointer_jumping
    kernel: pointer_jumping
    grid: [15625]
    block: [256]
    args:
      parents: {type: i32, count: 4000000, fill: random, below: 4000000, seed: 1}
      depths: {type: i32, count: 4000000}
      next_parents: {type: i32, count: 4000000}
      next_depths: {type: i32, count: 4000000}
  - name: edge_softmax
    kernel: edge_softmax
    grid: [1563]
    block: [256]
    args:
      starts: {type: i32, count: 100000, fill: iota, step: 24}
      degrees: {type: i32, count: 100000, fill: random, below: 25, seed: 1}
      edges: {type: i32, count: 2400000, fill: random, below: 100000, seed: 2}
      sources: {type: f32, count: 400000, fill: random, seed: 3}
      targets: {type: f32, count: 400000, fill: random, seed: 4}
      weights: {type: f32, count: 9600000}
      n: 100000
  - name: binomial_american_put
    kernel: binomial_american_put
    grid: [512]
    block: [256]
    args:
      spots: {type: f32, count: 512, fill: random, seed: 1}
      strikes: {type: f32, count: 512, fill: random, seed: 2}
      prices: {type: f32, count: 512}
      log_up: 0.0125
      up_weight: 0.5
      down_weight: 0.4998
  - name: granular_contacts
    kernel: granular_contacts
    grid: [3907]
    block: [128]
    args:
      grains: {type: f32, count: 5502816, fill: random, seed: 1}
      counts: {type: i32, count: 500000, fill: random, below: 13, seed: 2}
      candidates: {type: i32, count: 6000000, fill: random, below: 256, seed: 3}
      forces: {type: f32, count: 1500000}
      n: 500000
      scale: 0.4
  - name: shortest_paths_round
    kernel: shortest_paths_round
    grid: [64, 256]
    block: [32, 8]
    args:
      distances: {type: i32, count: 4194304, fill: random, below: 1000, seed: 1}
      next: {type: i32, count: 4194304}
      via: {type: i16, count: 4194304}
      n: 2048
      k: 700
  - name: langevin_thermostat
    kernel: langevin_thermostat
    grid: [360]
    block: [256]
    args:
      velocities: {type: f32, count: 368000, fill: random, seed: 1}
      forces: {type: f32, count: 276000}
      keep: 0.99
      noise: 0.05
      dt: 0.002
      step: 11
      n: 92000
