source: solvers.cu
cases:
  - name: residual_27_point
    kernel: residual_27_point
    grid: [5, 40, 80]
    block: [32, 4, 2]
    args:
      u: {type: f64, count: 4251528}
      f: {type: f64, count: 4096000}
      r: {type: f64, count: 4096000}
      n: 160
  - name: dia_product
    kernel: dia_product
    grid: [7630]
    block: [256]
    args:
      values: {type: f32, count: 13671875}
      x: {type: f32, count: 1953125}
      y: {type: f32, count: 1953125}
      rows: 1953125
      diagonals: 7
  - name: adi_sweep_rows
    kernel: adi_sweep_rows
    grid: [512]
    block: [128]
    args:
      in: {type: f32, count: 4194304}
      out: {type: f32, count: 4194304}
      r: 0.3
      n: 64
  - name: bsr_3x3_product
    kernel: bsr_3x3_product
    grid: [1536]
    block: [192]
    args:
      starts: {type: i32, count: 98305, fill: iota, step: 14}
      columns: {type: i32, count: 1376256, fill: random, below: 98304, seed: 1}
      blocks: {type: f64, count: 12386304}
      x: {type: f64, count: 294912}
      y: {type: f64, count: 294912}
  - name: fft_radix4_double
    kernel: fft_radix4_double
    grid: [4096]
    block: [256]
    args:
      data: {type: f64, count: 8388608}
      twiddles: {type: f64, count: 24576}
      span: 4096
  - name: fft_radix4_double_small
    kernel: fft_radix4_double
    grid: [64]
    block: [256]
    args:
      data: {type: f64, count: 131072}
      twiddles: {type: f64, count: 384}
      span: 64
  - name: lu_trailing_update
    kernel: lu_trailing_update
    grid: [182, 182]
    block: [16, 16]
    args:
      a: {type: f32, count: 9000000}
      n: 3000
      pivot: 100
  - name: lu_trailing_update_late
    kernel: lu_trailing_update
    grid: [25, 25]
    block: [16, 16]
    args:
      a: {type: f32, count: 9000000}
      n: 3000
      pivot: 2600
  - name: csr_times_dense
    kernel: csr_times_dense
    grid: [8192]
    block: [256]
    args:
      starts: {type: i32, count: 65537, fill: iota, step: 20}
      columns: {type: i32, count: 1310720, fill: random, below: 65536, seed: 1}
      values: {type: f32, count: 1310720}
      dense: {type: f32, count: 4194304}
      out: {type: f32, count: 4194304}
