source: imaging.cu
cases:
  - name: overlay_with_alpha
    kernel: overlay_with_alpha
    grid: [40, 45]
    block: [32, 16]
    args:
      picture: {type: u8, count: 3686400, fill: random, below: 256, seed: 1}
      frame: {type: u8, count: 6220800}
      width: 1280
      frame_width: 1920
      left: 301
      top: 170
  - name: census_transform
    kernel: census_transform
    grid: [39, 47]
    block: [32, 8]
    args:
      in: {type: u8, count: 465750, fill: random, below: 256, seed: 1}
      out: {type: u64, count: 465750}
      width: 1242
      height: 375
  - name: winograd_input_transform
    kernel: winograd_input_transform
    grid: [6272]
    block: [256]
    args:
      in: {type: f32, count: 6889472}
      out: {type: f32, count: 25690112}
      side: 28
  - name: haar_wavelet_level
    kernel: haar_wavelet_level
    grid: [128, 128]
    block: [16, 16]
    args:
      in: {type: f32, count: 16777216}
      out: {type: f32, count: 16777216}
      n: 4096
  - name: hough_line_votes
    kernel: hough_line_votes
    grid: [180]
    block: [1024]
    args:
      points: {type: u16, count: 200000, fill: random, below: 1024, seed: 1}
      votes: {type: i32, count: 522000}
      n: 100000
  - name: pixel_shuffle_half
    kernel: pixel_shuffle_half
    grid: [4, 540, 16]
    block: [256]
    args:
      in: {type: f16, count: 8294400}
      out: {type: f16, count: 8294400}
      width: 480
      height: 270
  - name: maximum_intensity_projection
    kernel: maximum_intensity_projection
    grid: [20, 16]
    block: [16, 16]
    args:
      volume: {type: i16, count: 26214400, fill: random, below: 3000, seed: 1}
      image: {type: i16, count: 81920}
      n: 320
      cosine: 0.866
      sine: 0.5
  - name: optical_flow_iteration
    kernel: optical_flow_iteration
    grid: [20, 80]
    block: [32, 6]
    args:
      slope_x: {type: f32, count: 307200}
      slope_y: {type: f32, count: 307200}
      change: {type: f32, count: 307200}
      flow: {type: f32, count: 614400}
      next: {type: f32, count: 614400}
      width: 640
      height: 480
      smoothness: 0.2
