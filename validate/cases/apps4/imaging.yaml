source: imaging.cu
cases:
  - name: undistort_nearest
    kernel: undistort_nearest
    grid: [120, 270]
    block: [32, 8]
    args:
      in: {type: u8, count: 24883200}
      out: {type: u8, count: 24883200}
      width: 3840
      height: 2160
      strength: 0.15
  - name: normalise_to_planes
    kernel: normalise_to_planes
    grid: [196, 128]
    block: [256]
    args:
      in: {type: u8, count: 19267584}
      out: {type: f32, count: 19267584}
      pixels: 50176
  - name: normalise_to_planes_single
    kernel: normalise_to_planes
    grid: [196, 1]
    block: [256]
    args:
      in: {type: u8, count: 150528}
      out: {type: f32, count: 150528}
      pixels: 50176
  - name: pyramid_down
    kernel: pyramid_down
    grid: [64, 256]
    block: [32, 8]
    args:
      in: {type: f32, count: 16777216}
      out: {type: f32, count: 4194304}
      n: 4096
  - name: pyramid_down_top
    kernel: pyramid_down
    grid: [8, 32]
    block: [32, 8]
    args:
      in: {type: f32, count: 262144}
      out: {type: f32, count: 65536}
      n: 512
  - name: dct_8x8_quantise
    kernel: dct_8x8_quantise
    grid: [320, 180]
    block: [8, 8]
    args:
      image: {type: u8, count: 3686400}
      basis: {type: f32, count: 64}
      gains: {type: f32, count: 64}
      out: {type: i16, count: 3686400}
      width: 2560
  - name: harris_response
    kernel: harris_response
    grid: [120, 68]
    block: [16, 16]
    args:
      gx: {type: f32, count: 2073600}
      gy: {type: f32, count: 2073600}
      response: {type: f32, count: 2073600}
      width: 1920
      height: 1080
      radius: 2
  - name: equalise_by_tiles
    kernel: equalise_by_tiles
    grid: [64, 256]
    block: [32, 8]
    args:
      in: {type: u8, count: 4194304, fill: random, below: 256, seed: 1}
      curves: {type: u8, count: 20736}
      out: {type: u8, count: 4194304}
      n: 2048
  - name: backproject
    kernel: backproject
    grid: [32, 32]
    block: [16, 16]
    args:
      sinogram: {type: f32, count: 92160}
      image: {type: f32, count: 262144}
      n: 512
      angles: 120
      detectors: 768
