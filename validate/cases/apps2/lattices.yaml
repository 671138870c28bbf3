source: lattices.cu
cases:
  - name: lbm_d3q19_push_soa
    kernel: lbm_d3q19_push_soa
    grid: [128, 64]
    block: [128]
    args:
      in: {type: f32, count: 19922944}
      out: {type: f32, count: 19922944}
      fluid: {type: u8, count: 1048576, fill: random, below: 32, seed: 1}
      n: 128
      nz: 64
      omega: 1.6
  - name: heisenberg_overrelax
    kernel: heisenberg_overrelax
    grid: [2, 32, 128]
    block: [32, 4]
    args:
      spins: {type: f32, count: 8388608}
      n: 128
      colour: 0
  - name: fdtd_2d_electric
    kernel: fdtd_2d_electric
    grid: [157, 157]
    block: [16, 16]
    args:
      ez: {type: f32, count: 6255001}
      hx: {type: f32, count: 6252500}
      hy: {type: f32, count: 6252500}
      gain: {type: f32, count: 6255001}
      n: 2500
  - name: fdtd_2d_electric_small
    kernel: fdtd_2d_electric
    grid: [32, 32]
    block: [16, 16]
    args:
      ez: {type: f32, count: 251001}
      hx: {type: f32, count: 250500}
      hy: {type: f32, count: 250500}
      gain: {type: f32, count: 251001}
      n: 500
  - name: wave_3d_marching
    kernel: wave_3d_marching
    grid: [8, 16]
    block: [32, 16]
    args:
      now: {type: f32, count: 8923200}
      before: {type: f32, count: 8923200}
      speed: {type: f32, count: 8923200}
      pitch: 260
      nz: 128
  - name: su3_matmul_soa
    kernel: su3_matmul_soa
    grid: [4096]
    block: [128]
    args:
      a: {type: f32, count: 9437184}
      b: {type: f32, count: 9437184}
      c: {type: f32, count: 9437184}
      sites: 524288
  - name: halo_pack_x_faces
    kernel: halo_pack_x_faces
    grid: [400]
    block: [256]
    args:
      field: {type: f64, count: 32768000}
      west: {type: f64, count: 102400}
      east: {type: f64, count: 102400}
      n: 320
