source: particles.cu
cases:
  - name: sph_density_cells
    kernel: sph_density_cells
    grid: [32, 32]
    block: [256]
    args:
      particles: {type: f32, count: 1257728}
      counts: {type: i32, count: 39304, fill: random, below: 9, seed: 1}
      density: {type: f32, count: 262144}
      pitch: 34
  - name: bellman_ford_edges
    kernel: bellman_ford_edges
    grid: [16384]
    block: [256]
    args:
      sources: {type: i32, count: 4194304, fill: random, below: 524288, seed: 1}
      targets: {type: i32, count: 4194304, fill: random, below: 524288, seed: 2}
      weights: {type: i32, count: 4194304, fill: random, below: 100, seed: 3}
      distances: {type: i32, count: 524288, fill: random, below: 1000, seed: 4}
      next: {type: i32, count: 524288, fill: random, below: 1000, seed: 5}
  - name: photon_slab_transport
    kernel: photon_slab_transport
    grid: [2048]
    block: [128]
    args:
      depths: {type: f32, count: 524288}
      thickness: 8.0
      albedo: 0.9
  - name: gather_field_trilinear
    kernel: gather_field_trilinear
    grid: [4096]
    block: [256]
    args:
      px: {type: f32, count: 1048576, fill: random, seed: 1}
      py: {type: f32, count: 1048576, fill: random, seed: 2}
      pz: {type: f32, count: 1048576, fill: random, seed: 3}
      field: {type: f32, count: 1098500}
      velocities: {type: f32, count: 4194304}
      cells: 64
      dt: 0.01
  - name: coulomb_potential_naive
    kernel: coulomb_potential_naive
    grid: [64]
    block: [64]
    args:
      x: {type: f64, count: 4096}
      y: {type: f64, count: 4096}
      z: {type: f64, count: 4096}
      charges: {type: f64, count: 4096}
      potential: {type: f64, count: 4096}
      sources: 1024
