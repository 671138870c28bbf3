source: imaging.cu
cases:
  - name: box_blur_columns
    kernel: box_blur_columns
    grid: [32, 48]
    block: [128]
    args:
      in: {type: f32, count: 12582912}
      out: {type: f32, count: 12582912}
      width: 4096
      height: 3072
      radius: 7
  - name: demosaic_bilinear
    kernel: demosaic_bilinear
    grid: [96, 256]
    block: [32, 8]
    args:
      raw: {type: u16, count: 6291456, fill: random, below: 4096, seed: 1}
      rgb: {type: u8, count: 18874368}
      width: 3072
      height: 2048
  - name: upscale_bicubic
    kernel: upscale_bicubic
    grid: [160, 90]
    block: [16, 16]
    args:
      in: {type: f32, count: 589824}
      out: {type: f32, count: 3686400}
      width: 1024
      height: 576
      out_width: 2560
      scale: 0.4
  - name: integral_rows_warp
    kernel: integral_rows_warp
    grid: [540]
    block: [128]
    args:
      image: {type: u8, count: 8294400}
      sums: {type: u32, count: 8294400}
      width: 3840
  - name: global_average_pool
    kernel: global_average_pool
    grid: [1024]
    block: [256]
    args:
      in: {type: f32, count: 12845056}
      out: {type: f32, count: 262144}
      pixels: 49
  - name: global_average_pool_single
    kernel: global_average_pool
    grid: [8]
    block: [256]
    args:
      in: {type: f32, count: 100352}
      out: {type: f32, count: 2048}
      pixels: 49
  - name: dilate_3x3_packed
    kernel: dilate_3x3_packed
    grid: [32, 512]
    block: [32, 8]
    args:
      in: {type: u8, count: 16777216}
      out: {type: u8, count: 16777216}
      words: 1024
      height: 4096
  - name: dilate_3x3_packed_vga
    kernel: dilate_3x3_packed
    grid: [5, 60]
    block: [32, 8]
    args:
      in: {type: u8, count: 307200}
      out: {type: u8, count: 307200}
      words: 160
      height: 480
  - name: motion_search_sad
    kernel: motion_search_sad
    grid: [120, 68]
    block: [16, 16]
    args:
      frame: {type: u8, count: 522240}
      reference: {type: u8, count: 546560}
      costs: {type: u16, count: 2088960}
      width: 960
