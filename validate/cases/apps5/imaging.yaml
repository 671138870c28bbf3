source: imaging.cu
cases:
  - name: sharpen_rgb_bytes
    kernel: sharpen_rgb_bytes
    grid: [120, 68]
    block: [16, 16]
    args:
      in: {type: u8, count: 6220800}
      out: {type: u8, count: 6220800}
      width: 1920
      height: 1080
  - name: bgra_to_i420
    kernel: bgra_to_i420
    grid: [60, 135]
    block: [32, 8]
    args:
      in: {type: u8, count: 33177600}
      luma: {type: u8, count: 8294400}
      blue: {type: u8, count: 2073600}
      red: {type: u8, count: 2073600}
      width: 3840
  - name: canny_suppress
    kernel: canny_suppress
    grid: [40, 90]
    block: [32, 8]
    args:
      magnitudes: {type: f32, count: 921600, fill: random, seed: 1}
      directions: {type: u8, count: 921600, fill: random, below: 4, seed: 2}
      edges: {type: u8, count: 921600}
      width: 1280
      height: 720
      low: 0.6
      high: 0.9
  - name: non_local_means
    kernel: non_local_means
    grid: [32, 24]
    block: [16, 16]
    args:
      in: {type: f32, count: 196608}
      out: {type: f32, count: 196608}
      width: 512
      height: 384
      strength: 4.0
  - name: grade_by_colour_cube
    kernel: grade_by_colour_cube
    grid: [8100]
    block: [256]
    args:
      in: {type: u8, count: 8294400, fill: random, below: 256, seed: 1}
      cube: {type: f32, count: 143748}
      out: {type: u8, count: 8294400}
  - name: batchnorm_add_relu
    kernel: batchnorm_add_relu
    grid: [256, 16]
    block: [256]
    args:
      x: {type: f32, count: 12845056}
      skip: {type: f32, count: 12845056}
      scales: {type: f32, count: 256}
      shifts: {type: f32, count: 256}
      out: {type: f32, count: 12845056}
      area: 3136
  - name: roi_align
    kernel: roi_align
    grid: [3136]
    block: [512]
    args:
      features: {type: f32, count: 3891200}
      boxes: {type: f32, count: 512, fill: random, seed: 1}
      out: {type: f32, count: 1605632}
      channels: 256
      width: 152
      height: 100
  - name: flat_field_and_bin
    kernel: flat_field_and_bin
    grid: [16, 64]
    block: [32, 8]
    args:
      raw: {type: u16, count: 1048576}
      dark: {type: u16, count: 1048576}
      gain: {type: f32, count: 1048576}
      out: {type: f32, count: 262144}
      pairs: 512
