# The same bad pattern on the reading side of a copy, then on its writing side.
source: ../corpus/streams.cu
cases:
  - {name: reads_at_offset_1, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 1, write_offset: 0}}
  - {name: writes_at_offset_1, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 0, write_offset: 1}}
  - {name: reads_at_offset_8, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 8, write_offset: 0}}
  - {name: writes_at_offset_8, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 0, write_offset: 8}}
  - {name: reads_at_stride_2, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 16777216}, out: {type: f32, count: 8388608}, read_stride: 2, write_stride: 1}}
  - {name: writes_at_stride_2, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 16777216}, read_stride: 1, write_stride: 2}}
  - {name: reads_at_stride_4, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 33554432}, out: {type: f32, count: 8388608}, read_stride: 4, write_stride: 1}}
  - {name: writes_at_stride_4, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 33554432}, read_stride: 1, write_stride: 4}}
  - {name: reads_at_stride_8, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 8388608}, read_stride: 8, write_stride: 1}}
  - {name: writes_at_stride_8, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 67108864}, read_stride: 1, write_stride: 8}}
  - {name: reads_at_stride_16, kernel: strided_copy, grid: 16384, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 4194304}, read_stride: 16, write_stride: 1}}
  - {name: writes_at_stride_16, kernel: strided_copy, grid: 16384, block: 256,
     args: {in: {type: f32, count: 4194304}, out: {type: f32, count: 67108864}, read_stride: 1, write_stride: 16}}
  - {name: reads_at_stride_32, kernel: strided_copy, grid: 8192, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 2097152}, read_stride: 32, write_stride: 1}}
  - {name: writes_at_stride_32, kernel: strided_copy, grid: 8192, block: 256,
     args: {in: {type: f32, count: 2097152}, out: {type: f32, count: 67108864}, read_stride: 1, write_stride: 32}}
