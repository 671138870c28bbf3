source: solvers.cu
cases:
  - name: block_jacobi_apply
    kernel: block_jacobi_apply
    grid: [8192]
    block: [256]
    args:
      inverses: {type: f64, count: 16777216}
      r: {type: f64, count: 2097152}
      z: {type: f64, count: 2097152}
  - name: runge_kutta_ensemble
    kernel: runge_kutta_ensemble
    grid: [512]
    block: [128]
    args:
      initial: {type: f64, count: 196608}
      parameters: {type: f64, count: 65536}
      result: {type: f64, count: 196608}
      steps: 100
      dt: 0.005
  - name: poisson_spectral_divide
    kernel: poisson_spectral_divide
    grid: [5, 32, 256]
    block: [32, 8]
    args:
      source: {type: f32, count: 16908288}
      potential: {type: f32, count: 16908288}
      n: 256
  - name: sampled_dense_product
    kernel: sampled_dense_product
    grid: [16384]
    block: [256]
    args:
      columns: {type: i32, count: 524288, fill: random, below: 65536, seed: 1}
      a: {type: f32, count: 2097152}
      b: {type: f32, count: 4194304}
      out: {type: f32, count: 524288}
      per_row: 16
  - name: spectral_element_gradient
    kernel: spectral_element_gradient
    grid: [4096]
    block: [8, 8, 8]
    args:
      u: {type: f64, count: 2097152}
      derivative: {type: f64, count: 64}
      metrics: {type: f64, count: 6291456}
      gradient: {type: f64, count: 6291456}
  - name: symmetric_sparse_product
    kernel: symmetric_sparse_product
    grid: [1563]
    block: [128]
    args:
      starts: {type: i32, count: 200001, fill: iota, step: 9}
      offsets: {type: i32, count: 1800000, fill: random, below: 600, seed: 1}
      values: {type: f64, count: 1800000}
      diagonal: {type: f64, count: 200000}
      x: {type: f64, count: 200600}
      y: {type: f64, count: 200600, fill: zero}
      n: 200000
  - name: forward_substitute_warps
    kernel: forward_substitute_warps
    grid: [500]
    block: [128]
    args:
      factors: {type: f64, count: 2048000}
      b: {type: f64, count: 64000}
      x: {type: f64, count: 64000}
  - name: bicgstab_direction
    kernel: bicgstab_direction
    grid: [977]
    block: [256]
    args:
      r: {type: f32, count: 250000}
      v: {type: f32, count: 250000}
      p: {type: f32, count: 250000}
      scalars: {type: f32, count: 2, fill: random, seed: 1}
      n: 250000
