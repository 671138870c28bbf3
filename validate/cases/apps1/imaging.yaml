source: imaging.cu
cases:
  - name: gaussian_rows
    kernel: gaussian_rows
    grid: [15, 2160]
    block: [256]
    args:
      in: {type: f32, count: 8294400}
      out: {type: f32, count: 8294400}
      width: 3840
  - name: rgb_to_grey
    kernel: rgb_to_grey
    grid: [240, 135]
    block: [16, 16]
    args:
      rgb: {type: u8, count: 24883200}
      grey: {type: u8, count: 8294400}
      width: 3840
      height: 2160
  - name: rgb_to_grey_vga
    kernel: rgb_to_grey
    grid: [40, 30]
    block: [16, 16]
    args:
      rgb: {type: u8, count: 921600}
      grey: {type: u8, count: 307200}
      width: 640
      height: 480
  - name: median_3x3_sorted
    kernel: median_3x3_sorted
    grid: [40, 90]
    block: [32, 8]
    args:
      in: {type: u8, count: 921600, fill: random, below: 256, seed: 1}
      out: {type: u8, count: 921600}
      width: 1280
      height: 720
  - name: resize_bilinear_rgba
    kernel: resize_bilinear_rgba
    grid: [80, 180]
    block: [32, 8]
    args:
      in: {type: u8, count: 33177600}
      out: {type: u8, count: 14745600}
      in_width: 3840
      in_height: 2160
      out_width: 2560
      scale: 1.5
  - name: integral_columns
    kernel: integral_columns
    grid: [15]
    block: [128]
    args:
      row_sums: {type: u32, count: 2073600}
      integral: {type: u32, count: 2073600}
      width: 1920
      height: 1080
  - name: max_pool_3x3
    kernel: max_pool_3x3
    grid: [12544]
    block: [256]
    args:
      in: {type: f32, count: 12845056}
      out: {type: f32, count: 3211264}
      in_size: 112
      out_size: 56
  - name: conv_3x3_direct
    kernel: conv_3x3_direct
    grid: [4, 16, 32]
    block: [32, 8]
    args:
      in: {type: f32, count: 540800}
      filters: {type: f32, count: 9216}
      out: {type: f32, count: 524288}
      channels: 32
      size: 128
