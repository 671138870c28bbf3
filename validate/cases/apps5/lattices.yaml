source: lattices.cu
cases:
  - name: lbm_d3q15_collide_obstacles
    kernel: lbm_d3q15_collide_obstacles
    grid: [16384]
    block: [128]
    args:
      f: {type: f32, count: 31457280, fill: random, seed: 1}
      kinds: {type: u8, count: 2097152, fill: random, below: 10, seed: 2}
      cells: 2097152
      even_rate: 1.0
      odd_rate: 0.8
  - name: euler_fluxes_aos
    kernel: euler_fluxes_aos
    grid: [16, 256]
    block: [64, 4]
    args:
      cells: {type: f64, count: 4198400, fill: random, seed: 1}
      fluxes: {type: f64, count: 4194304}
      nx: 1024
  - name: cahn_hilliard_fused
    kernel: cahn_hilliard_fused
    grid: [64, 128]
    block: [32, 16]
    args:
      c: {type: f32, count: 4194304}
      next: {type: f32, count: 4194304}
      n: 2048
      dt: 0.01
  - name: subtract_pressure_gradient
    kernel: subtract_pressure_gradient
    grid: [20, 20, 20]
    block: [8, 8, 8]
    args:
      pressure: {type: f32, count: 4096000}
      u: {type: f32, count: 4121600}
      v: {type: f32, count: 4121600}
      w: {type: f32, count: 4121600}
      n: 160
      scale: 0.01
  - name: xy_model_langevin
    kernel: xy_model_langevin
    grid: [32, 32]
    block: [16, 16]
    args:
      angles: {type: f32, count: 262144, fill: random, seed: 1}
      next: {type: f32, count: 262144}
      n: 512
      dt: 0.01
      noise: 0.1
      sweep: 7
  - name: two_qubit_gate
    kernel: two_qubit_gate
    grid: [8192]
    block: [256]
    args:
      state: {type: f32, count: 16777216}
      gate: {type: f32, count: 32}
      low: 2
      high: 15
  - name: hydrostatic_columns
    kernel: hydrostatic_columns
    grid: [6, 75]
    block: [64, 4]
    args:
      temperature: {type: f64, count: 5400000}
      salinity: {type: f64, count: 5400000}
      thickness: {type: f64, count: 50}
      depths: {type: i32, count: 108000, fill: random, below: 51, seed: 1}
      pressure: {type: f64, count: 5400000}
      nx: 360
      ny: 300
  - name: sandpile_topple
    kernel: sandpile_topple
    grid: [8, 1024]
    block: [128]
    args:
      grains: {type: u8, count: 1052676, fill: random, below: 6, seed: 1}
      next: {type: u8, count: 1052676}
      unstable: {type: i32, count: 1, fill: zero}
      pitch: 1026
