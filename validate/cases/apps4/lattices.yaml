source: lattices.cu
cases:
  - name: lbm_d3q27_moments_aos
    kernel: lbm_d3q27_moments_aos
    grid: [4000]
    block: [128]
    args:
      f: {type: f64, count: 13824000}
      density: {type: f64, count: 512000}
      velocity: {type: f64, count: 1536000}
  - name: potts_metropolis
    kernel: potts_metropolis
    grid: [32, 256]
    block: [32, 8]
    args:
      spins: {type: i32, count: 4194304, fill: random, below: 8, seed: 1}
      generators: {type: u32, count: 2097152, fill: random, below: 2147483648, seed: 2}
      n: 2048
      beta: 1.3
  - name: potts_metropolis_small
    kernel: potts_metropolis
    grid: [4, 32]
    block: [32, 8]
    args:
      spins: {type: i32, count: 65536, fill: random, below: 8, seed: 1}
      generators: {type: u32, count: 32768, fill: random, below: 2147483648, seed: 2}
      n: 256
      beta: 1.3
  - name: su2_plaquette
    kernel: su2_plaquette
    grid: [4096]
    block: [256]
    args:
      links: {type: f32, count: 16777216}
      total: {type: f32, count: 1, fill: zero}
      n: 32
  - name: elastic_stress_2d
    kernel: elastic_stress_2d
    grid: [32, 375]
    block: [64, 4]
    args:
      vx: {type: f32, count: 3001500}
      vz: {type: f32, count: 3001500}
      lambda: {type: f32, count: 3001500}
      mu: {type: f32, count: 3001500}
      sxx: {type: f32, count: 3001500}
      szz: {type: f32, count: 3001500}
      sxz: {type: f32, count: 3001500}
      nx: 2001
      nz: 1500
  - name: scalar_field_force
    kernel: scalar_field_force
    grid: [10000]
    block: [256]
    args:
      phi: {type: f64, count: 2560000}
      momentum: {type: f64, count: 2560000}
      n: 40
      kappa: 0.18
      dt: 0.01
  - name: scalar_field_force_small
    kernel: scalar_field_force
    grid: [256]
    block: [256]
    args:
      phi: {type: f64, count: 65536}
      momentum: {type: f64, count: 65536}
      n: 16
      kappa: 0.18
      dt: 0.01
  - name: advect_semi_lagrangian
    kernel: advect_semi_lagrangian
    grid: [128, 128]
    block: [16, 16]
    args:
      velocity: {type: f32, count: 8388608, fill: random, seed: 1}
      dye: {type: f32, count: 4194304}
      next: {type: f32, count: 4194304}
      n: 2048
      dt: 6.0
