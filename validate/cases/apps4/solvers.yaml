source: solvers.cu
cases:
  - name: diffusion_3d_columns
    kernel: diffusion_3d_columns
    grid: [6, 48]
    block: [32, 4]
    args:
      u: {type: f64, count: 4892680}
      conductivity: {type: f64, count: 4892680}
      next: {type: f64, count: 4892680}
      pitch: 194
      nz: 128
      dt: 0.1
  - name: sliced_ell_product
    kernel: sliced_ell_product
    grid: [4096]
    block: [128]
    args:
      starts: {type: i32, count: 16384, fill: iota, step: 1024}
      widths: {type: i32, count: 16384, fill: random, below: 33, seed: 1}
      offsets: {type: i32, count: 16777216, fill: random, below: 512, seed: 2}
      values: {type: f64, count: 16777216}
      x: {type: f64, count: 525312}
      y: {type: f64, count: 524288}
  - name: cholesky_batched_6x6
    kernel: cholesky_batched_6x6
    grid: [2048]
    block: [128]
    args:
      matrices: {type: f32, count: 9437184}
      factors: {type: f32, count: 9437184}
      shift: 6.0
  - name: finite_element_apply
    kernel: finite_element_apply
    grid: [48, 192]
    block: [32, 8]
    args:
      stiffness: {type: f64, count: 2359296}
      u: {type: f64, count: 2362369}
      result: {type: f64, count: 2362369, fill: zero}
      n: 1536
  - name: finite_element_apply_small
    kernel: finite_element_apply
    grid: [8, 32]
    block: [32, 8]
    args:
      stiffness: {type: f64, count: 65536}
      u: {type: f64, count: 66049}
      result: {type: f64, count: 66049, fill: zero}
      n: 256
  - name: fft_bit_reversal
    kernel: fft_bit_reversal
    grid: [16384]
    block: [256]
    args:
      in: {type: f32, count: 8388608}
      out: {type: f32, count: 8388608}
      bits: 22
  - name: gmres_orthogonalise
    kernel: gmres_orthogonalise
    grid: [3907]
    block: [256]
    args:
      basis: {type: f64, count: 20000000}
      projections: {type: f64, count: 20}
      w: {type: f64, count: 1000000}
      vectors: 20
      n: 1000000
  - name: multigrid_coarse_solve
    kernel: multigrid_coarse_solve
    grid: [1]
    block: [32, 32]
    args:
      f: {type: f64, count: 1024}
      u: {type: f64, count: 1024}
      sweeps: 100
