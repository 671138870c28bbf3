source: solvers.cu
cases:
  - name: jacobi_with_norm
    kernel: jacobi_with_norm
    grid: [8, 2048]
    block: [256]
    args:
      u: {type: f64, count: 4202500}
      f: {type: f64, count: 4202500}
      next: {type: f64, count: 4202500}
      norm: {type: f64, count: 1, fill: zero}
      pitch: 2050
  - name: csr_banded_subwarp
    kernel: csr_banded_subwarp
    grid: [8192]
    block: [256]
    args:
      starts: {type: i32, count: 262145, fill: iota, step: 27}
      offsets: {type: i32, count: 7077888, fill: random, below: 4096, seed: 1}
      values: {type: f64, count: 7077888}
      x: {type: f64, count: 266240}
      y: {type: f64, count: 262144}
  - name: thomas_interleaved
    kernel: thomas_interleaved
    grid: [256]
    block: [128]
    args:
      lower: {type: f32, count: 4194304}
      diagonal: {type: f32, count: 4194304}
      upper: {type: f32, count: 4194304}
      rhs: {type: f32, count: 4194304}
      scratch: {type: f32, count: 4194304}
      x: {type: f32, count: 4194304}
      systems: 32768
      n: 128
  - name: cg_update_fused
    kernel: cg_update_fused
    grid: [1056]
    block: [256]
    args:
      x: {type: f64, count: 4194304}
      r: {type: f64, count: 4194304}
      p: {type: f64, count: 4194304}
      ap: {type: f64, count: 4194304}
      partial: {type: f64, count: 1056}
      alpha: 0.01
      n: 4000000
  - name: cg_update_fused_small
    kernel: cg_update_fused
    grid: [256]
    block: [256]
    args:
      x: {type: f64, count: 65536}
      r: {type: f64, count: 65536}
      p: {type: f64, count: 65536}
      ap: {type: f64, count: 65536}
      partial: {type: f64, count: 256}
      alpha: 0.01
      n: 65536
  - name: fft_stockham_radix2
    kernel: fft_stockham_radix2
    grid: [16384]
    block: [256]
    args:
      in: {type: f32, count: 16777216}
      out: {type: f32, count: 16777216}
      half_length: 4194304
      span: 2
  - name: multigrid_restrict_3d
    kernel: multigrid_restrict_3d
    grid: [4, 32, 64]
    block: [32, 4, 2]
    args:
      fine: {type: f32, count: 16974593}
      coarse: {type: f32, count: 2097152}
      n: 128
  - name: multigrid_restrict_3d_coarse
    kernel: multigrid_restrict_3d
    grid: [1, 8, 16]
    block: [32, 4, 2]
    args:
      fine: {type: f32, count: 274625}
      coarse: {type: f32, count: 32768}
      n: 32
  - name: dot_shared_tree
    kernel: dot_shared_tree
    grid: [16384]
    block: [256]
    args:
      a: {type: f32, count: 4194304}
      b: {type: f32, count: 4194304}
      result: {type: f32, count: 1, fill: zero}
