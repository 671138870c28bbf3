# Loads that hit in L1, at a stride or from blocks of several widths.
source: caches.cu
cases:
  - {name: float_block_1, kernel: "reread<float>", grid: 1, block: [1, 1024],
     args: {table: {type: f32, count: 131232}, out: {type: f32, count: 1024}, stride: 1, pitch: 4098, drift: 0, passes: 1024}}
  - {name: float_block_4, kernel: "reread<float>", grid: 1, block: [4, 256],
     args: {table: {type: f32, count: 131232}, out: {type: f32, count: 1024}, stride: 1, pitch: 4098, drift: 0, passes: 1024}}
  - {name: float_block_16, kernel: "reread<float>", grid: 1, block: [16, 64],
     args: {table: {type: f32, count: 131232}, out: {type: f32, count: 1024}, stride: 1, pitch: 4098, drift: 0, passes: 1024}}
  - {name: double_block_2, kernel: "reread<double>", grid: 1, block: [2, 512],
     args: {table: {type: f64, count: 131232}, out: {type: f64, count: 1024}, stride: 1, pitch: 4098, drift: 0, passes: 1024}}
  - {name: float_stride_1, kernel: "reread<float>", grid: 1, block: 1024,
     args: {table: {type: f32, count: 96}, out: {type: f32, count: 1024}, stride: 1, pitch: 0, drift: 0, passes: 1024}}
  - {name: float_stride_2, kernel: "reread<float>", grid: 1, block: 1024,
     args: {table: {type: f32, count: 160}, out: {type: f32, count: 1024}, stride: 2, pitch: 0, drift: 0, passes: 1024}}
  - {name: float_stride_3, kernel: "reread<float>", grid: 1, block: 1024,
     args: {table: {type: f32, count: 224}, out: {type: f32, count: 1024}, stride: 3, pitch: 0, drift: 0, passes: 1024}}
  - {name: float_stride_8, kernel: "reread<float>", grid: 1, block: 1024,
     args: {table: {type: f32, count: 544}, out: {type: f32, count: 1024}, stride: 8, pitch: 0, drift: 0, passes: 1024}}
  - {name: float_stride_17, kernel: "reread<float>", grid: 1, block: 1024,
     args: {table: {type: f32, count: 1120}, out: {type: f32, count: 1024}, stride: 17, pitch: 0, drift: 0, passes: 1024}}
  - {name: float_stride_32, kernel: "reread<float>", grid: 1, block: 1024,
     args: {table: {type: f32, count: 2080}, out: {type: f32, count: 1024}, stride: 32, pitch: 0, drift: 0, passes: 1024}}
  - {name: float_stride_33, kernel: "reread<float>", grid: 1, block: 1024,
     args: {table: {type: f32, count: 2144}, out: {type: f32, count: 1024}, stride: 33, pitch: 0, drift: 0, passes: 1024}}
  - {name: double_stride_1, kernel: "reread<double>", grid: 1, block: 1024,
     args: {table: {type: f64, count: 96}, out: {type: f64, count: 1024}, stride: 1, pitch: 0, drift: 0, passes: 1024}}
  - {name: double_stride_3, kernel: "reread<double>", grid: 1, block: 1024,
     args: {table: {type: f64, count: 224}, out: {type: f64, count: 1024}, stride: 3, pitch: 0, drift: 0, passes: 1024}}
  - {name: double_stride_16, kernel: "reread<double>", grid: 1, block: 1024,
     args: {table: {type: f64, count: 1056}, out: {type: f64, count: 1024}, stride: 16, pitch: 0, drift: 0, passes: 1024}}
