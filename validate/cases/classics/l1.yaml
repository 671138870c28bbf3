# Misaligned and strided reads, each with global loads cached in L1 and not.
source: ../corpus/streams.cu
cases:
  - {name: l1_on_offset_0, kernel: offset_copy, grid: 32768, block: 256, l1: on,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 0, write_offset: 0}}
  - {name: l1_off_offset_0, kernel: offset_copy, grid: 32768, block: 256, l1: off,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 0, write_offset: 0}}
  - {name: l1_on_offset_1, kernel: offset_copy, grid: 32768, block: 256, l1: on,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 1, write_offset: 0}}
  - {name: l1_off_offset_1, kernel: offset_copy, grid: 32768, block: 256, l1: off,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 1, write_offset: 0}}
  - {name: l1_on_offset_8, kernel: offset_copy, grid: 32768, block: 256, l1: on,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 8, write_offset: 0}}
  - {name: l1_off_offset_8, kernel: offset_copy, grid: 32768, block: 256, l1: off,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 8, write_offset: 0}}
  - {name: l1_on_offset_16, kernel: offset_copy, grid: 32768, block: 256, l1: on,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 16, write_offset: 0}}
  - {name: l1_off_offset_16, kernel: offset_copy, grid: 32768, block: 256, l1: off,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 16, write_offset: 0}}
  - {name: l1_on_stride_2, kernel: strided_copy, grid: 32768, block: 256, l1: on,
     args: {in: {type: f32, count: 16777216}, out: {type: f32, count: 8388608}, read_stride: 2, write_stride: 1}}
  - {name: l1_off_stride_2, kernel: strided_copy, grid: 32768, block: 256, l1: off,
     args: {in: {type: f32, count: 16777216}, out: {type: f32, count: 8388608}, read_stride: 2, write_stride: 1}}
  - {name: l1_on_stride_4, kernel: strided_copy, grid: 32768, block: 256, l1: on,
     args: {in: {type: f32, count: 33554432}, out: {type: f32, count: 8388608}, read_stride: 4, write_stride: 1}}
  - {name: l1_off_stride_4, kernel: strided_copy, grid: 32768, block: 256, l1: off,
     args: {in: {type: f32, count: 33554432}, out: {type: f32, count: 8388608}, read_stride: 4, write_stride: 1}}
  - {name: l1_on_stride_8, kernel: strided_copy, grid: 32768, block: 256, l1: on,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 8388608}, read_stride: 8, write_stride: 1}}
  - {name: l1_off_stride_8, kernel: strided_copy, grid: 32768, block: 256, l1: off,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 8388608}, read_stride: 8, write_stride: 1}}
  - {name: l1_on_stride_32, kernel: strided_copy, grid: 8192, block: 256, l1: on,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 2097152}, read_stride: 32, write_stride: 1}}
  - {name: l1_off_stride_32, kernel: strided_copy, grid: 8192, block: 256, l1: off,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 2097152}, read_stride: 32, write_stride: 1}}
