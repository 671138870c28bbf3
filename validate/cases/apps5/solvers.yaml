source: solvers.cu
cases:
  - name: csr_stream_product
    kernel: csr_stream_product
    grid: [8192]
    block: [128]
    args:
      starts: {type: i32, count: 1048577, fill: iota, step: 11}
      offsets: {type: i32, count: 11534336, fill: random, below: 4096, seed: 1}
      values: {type: f64, count: 11534336}
      x: {type: f64, count: 1052672}
      y: {type: f64, count: 1048576}
  - name: triangular_solve_level
    kernel: triangular_solve_level
    grid: [157]
    block: [128]
    args:
      starts: {type: i32, count: 20000, fill: iota, step: 14}
      lengths: {type: i32, count: 20000, fill: random, below: 15, seed: 1}
      columns: {type: i32, count: 280000, fill: random, below: 400000, seed: 2}
      values: {type: f64, count: 280000}
      diagonal: {type: f64, count: 20000}
      b: {type: f64, count: 20000}
      x: {type: f64, count: 420000}
      solved: 400000
      rows: 20000
  - name: chebyshev_nine_point
    kernel: chebyshev_nine_point
    grid: [64, 256]
    block: [32, 8]
    args:
      u: {type: f64, count: 4202500}
      f: {type: f64, count: 4202500}
      direction: {type: f64, count: 4202500}
      next: {type: f64, count: 4202500}
      pitch: 2050
      alpha: 0.2
      beta: 0.5
  - name: three_dot_products
    kernel: three_dot_products
    grid: [264]
    block: [512]
    args:
      r: {type: f64, count: 600000}
      u: {type: f64, count: 600000}
      w: {type: f64, count: 600000}
      totals: {type: f64, count: 3, fill: zero}
      n: 600000
  - name: invert_batched_16x16
    kernel: invert_batched_16x16
    grid: [4096]
    block: [16, 16]
    args:
      matrices: {type: f32, count: 1048576, fill: random, seed: 1}
      inverses: {type: f32, count: 1048576}
      shift: 16.0
  - name: fft_twiddle_transpose
    kernel: fft_twiddle_transpose
    grid: [64, 64]
    block: [32, 8]
    args:
      in: {type: f32, count: 8388608}
      out: {type: f32, count: 8388608}
      n: 2048
  - name: gram_matrix_naive
    kernel: gram_matrix_naive
    grid: [32, 32]
    block: [16, 16]
    args:
      a: {type: f64, count: 153600}
      gram: {type: f64, count: 262144}
      n: 512
      depth: 300
  - name: householder_apply
    kernel: householder_apply
    grid: [2999]
    block: [256]
    args:
      a: {type: f64, count: 9000000}
      v: {type: f64, count: 3000}
      n: 3000
      step: 1
      tau: 0.001
