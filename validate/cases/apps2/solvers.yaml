source: solvers.cu
cases:
  - name: red_black_sor_3d
    kernel: red_black_sor_3d
    grid: [3, 24, 192]
    block: [32, 8]
    args:
      u: {type: f64, count: 7301384}
      f: {type: f64, count: 7301384}
      pitch: 194
      colour: 0
      omega: 1.5
  - name: ell_ragged_rows
    kernel: ell_ragged_rows
    grid: [1954]
    block: [256]
    args:
      columns: {type: i32, count: 12000000, fill: random, below: 500000, seed: 1}
      values: {type: f32, count: 12000000}
      lengths: {type: i32, count: 500000, fill: random, below: 25, seed: 2}
      x: {type: f32, count: 500000}
      y: {type: f32, count: 500000}
      rows: 500000
  - name: cyclic_reduction_shared
    kernel: cyclic_reduction_shared
    grid: [4096]
    block: [256]
    args:
      lower: {type: f32, count: 1048576}
      diagonal: {type: f32, count: 1048576}
      upper: {type: f32, count: 1048576}
      rhs: {type: f32, count: 1048576}
      x: {type: f32, count: 1048576}
  - name: multigrid_prolong_2d
    kernel: multigrid_prolong_2d
    grid: [48, 192]
    block: [32, 8]
    args:
      coarse: {type: f64, count: 2362369}
      fine: {type: f64, count: 9437184}
      n: 1536
  - name: multigrid_prolong_2d_coarse
    kernel: multigrid_prolong_2d
    grid: [4, 16]
    block: [32, 8]
    args:
      coarse: {type: f64, count: 16641}
      fine: {type: f64, count: 65536}
      n: 128
  - name: fft_512_shared
    kernel: fft_512_shared
    grid: [4096]
    block: [256]
    args:
      in: {type: f32, count: 4194304}
      twiddles: {type: f32, count: 512}
      out: {type: f32, count: 4194304}
  - name: coo_unsorted_atomic
    kernel: coo_unsorted_atomic
    grid: [15625]
    block: [256]
    args:
      rows: {type: i32, count: 4000000, fill: random, below: 300000, seed: 1}
      columns: {type: i32, count: 4000000, fill: random, below: 300000, seed: 2}
      values: {type: f64, count: 4000000}
      x: {type: f64, count: 300000}
      y: {type: f64, count: 300000, fill: zero}
  - name: dgemv_transposed_split
    kernel: dgemv_transposed_split
    grid: [24, 16]
    block: [128]
    args:
      a: {type: f64, count: 12582912}
      x: {type: f64, count: 4096}
      y: {type: f64, count: 3072, fill: zero}
      columns: 3072
      slice: 256
