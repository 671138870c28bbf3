# A copy whose reads and writes both start 0 to 32 floats past an aligned address.
source: ../corpus/streams.cu
cases:
  - {name: copy_offset_0, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 0, write_offset: 0}}
  - {name: copy_offset_1, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 1, write_offset: 1}}
  - {name: copy_offset_2, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 2, write_offset: 2}}
  - {name: copy_offset_3, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 3, write_offset: 3}}
  - {name: copy_offset_4, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 4, write_offset: 4}}
  - {name: copy_offset_5, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 5, write_offset: 5}}
  - {name: copy_offset_6, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 6, write_offset: 6}}
  - {name: copy_offset_7, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 7, write_offset: 7}}
  - {name: copy_offset_8, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 8, write_offset: 8}}
  - {name: copy_offset_9, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 9, write_offset: 9}}
  - {name: copy_offset_10, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 10, write_offset: 10}}
  - {name: copy_offset_11, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 11, write_offset: 11}}
  - {name: copy_offset_12, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 12, write_offset: 12}}
  - {name: copy_offset_13, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 13, write_offset: 13}}
  - {name: copy_offset_14, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 14, write_offset: 14}}
  - {name: copy_offset_15, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 15, write_offset: 15}}
  - {name: copy_offset_16, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 16, write_offset: 16}}
  - {name: copy_offset_17, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 17, write_offset: 17}}
  - {name: copy_offset_18, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 18, write_offset: 18}}
  - {name: copy_offset_19, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 19, write_offset: 19}}
  - {name: copy_offset_20, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 20, write_offset: 20}}
  - {name: copy_offset_21, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 21, write_offset: 21}}
  - {name: copy_offset_22, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 22, write_offset: 22}}
  - {name: copy_offset_23, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 23, write_offset: 23}}
  - {name: copy_offset_24, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 24, write_offset: 24}}
  - {name: copy_offset_25, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 25, write_offset: 25}}
  - {name: copy_offset_26, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 26, write_offset: 26}}
  - {name: copy_offset_27, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 27, write_offset: 27}}
  - {name: copy_offset_28, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 28, write_offset: 28}}
  - {name: copy_offset_29, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 29, write_offset: 29}}
  - {name: copy_offset_30, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 30, write_offset: 30}}
  - {name: copy_offset_31, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 31, write_offset: 31}}
  - {name: copy_offset_32, kernel: offset_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388640}, out: {type: f32, count: 8388640}, read_offset: 32, write_offset: 32}}
