source: lattices.cu
cases:
  - name: lbm_d2q9_pull_soa
    kernel: lbm_d2q9_pull_soa
    grid: [16, 1024]
    block: [128]
    args:
      in: {type: f32, count: 18874368}
      out: {type: f32, count: 18874368}
      nx: 2048
      ny: 1024
      omega: 1.7
  - name: ising_checkerboard
    kernel: ising_checkerboard
    grid: [8, 4096]
    block: [256]
    args:
      spins: {type: i8, count: 8388608, fill: random, below: 2, seed: 1}
      others: {type: i8, count: 8388608, fill: random, below: 2, seed: 2}
      random: {type: f32, count: 8388608, fill: random, seed: 3}
      nx: 2048
      ny: 4096
      beta: 0.44
  - name: fdtd_3d_magnetic
    kernel: fdtd_3d_magnetic
    grid: [5, 20, 160]
    block: [32, 8]
    args:
      hx: {type: f32, count: 4096000}
      hy: {type: f32, count: 4096000}
      hz: {type: f32, count: 4096000}
      ex: {type: f32, count: 4096000}
      ey: {type: f32, count: 4096000}
      ez: {type: f32, count: 4096000}
      n: 160
      courant: 0.5
  - name: wave_2d_order8
    kernel: wave_2d_order8
    grid: [94, 125]
    block: [32, 16]
    args:
      now: {type: f32, count: 6000000}
      before: {type: f32, count: 6000000}
      speed: {type: f32, count: 6000000}
      nx: 3000
      ny: 2000
  - name: su3_matvec_aos
    kernel: su3_matvec_aos
    grid: [2592]
    block: [128]
    args:
      links: {type: f64, count: 5971968}
      in: {type: f64, count: 1990656}
      out: {type: f64, count: 1990656}
  - name: life_step
    kernel: life_step
    grid: [64, 256]
    block: [32, 8]
    args:
      cells: {type: u8, count: 4194304, fill: random, below: 2, seed: 1}
      next: {type: u8, count: 4194304}
      n: 2048
  - name: life_step_small
    kernel: life_step
    grid: [16, 64]
    block: [32, 8]
    args:
      cells: {type: u8, count: 262144, fill: random, below: 2, seed: 1}
      next: {type: u8, count: 262144}
      n: 512
