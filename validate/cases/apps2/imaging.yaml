source: imaging.cu
cases:
  - name: sobel_bytes
    kernel: sobel_bytes
    grid: [120, 270]
    block: [32, 8]
    args:
      in: {type: u8, count: 8294400, fill: random, below: 256, seed: 1}
      out: {type: u8, count: 8294400}
      width: 3840
      height: 2160
  - name: nv12_to_rgba
    kernel: nv12_to_rgba
    grid: [60, 135]
    block: [32, 8]
    args:
      luma: {type: u8, count: 8294400}
      chroma: {type: u8, count: 4147200}
      out: {type: u8, count: 33177600}
      width: 3840
  - name: nv12_to_rgba_720p
    kernel: nv12_to_rgba
    grid: [20, 45]
    block: [32, 8]
    args:
      luma: {type: u8, count: 921600}
      chroma: {type: u8, count: 460800}
      out: {type: u8, count: 3686400}
      width: 1280
  - name: rotate_bilinear
    kernel: rotate_bilinear
    grid: [192, 192]
    block: [16, 16]
    args:
      in: {type: f32, count: 9437184}
      out: {type: f32, count: 9437184}
      n: 3072
      cosine: 0.8
      sine: 0.6
  - name: conv_5x5_tiled
    kernel: conv_5x5_tiled
    grid: [128, 128]
    block: [16, 16]
    args:
      in: {type: f32, count: 4194304}
      out: {type: f32, count: 4194304}
      n: 2048
  - name: im2col
    kernel: im2col
    grid: [3136]
    block: [512]
    args:
      image: {type: f32, count: 1605632}
      columns: {type: f32, count: 14450688}
      size: 56
      taps: 3
  - name: depthwise_nhwc_half2
    kernel: depthwise_nhwc_half2
    grid: [56, 16]
    block: [72, 4]
    args:
      in: {type: f16, count: 7225344}
      filters: {type: f16, count: 1296}
      out: {type: f16, count: 7225344}
      size: 56
  - name: bilateral_filter
    kernel: bilateral_filter
    grid: [64, 48]
    block: [16, 16]
    args:
      in: {type: f32, count: 786432}
      out: {type: f32, count: 786432}
      width: 1024
      height: 768
      radius: 3
