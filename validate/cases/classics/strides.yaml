# A copy that reads every nth float. Wide strides take fewer threads, to stay within 256 MiB.
source: ../corpus/streams.cu
cases:
  - {name: copy_stride_1, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 8388608}, read_stride: 1, write_stride: 1}}
  - {name: copy_stride_2, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 16777216}, out: {type: f32, count: 8388608}, read_stride: 2, write_stride: 1}}
  - {name: copy_stride_3, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 25165824}, out: {type: f32, count: 8388608}, read_stride: 3, write_stride: 1}}
  - {name: copy_stride_4, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 33554432}, out: {type: f32, count: 8388608}, read_stride: 4, write_stride: 1}}
  - {name: copy_stride_5, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 41943040}, out: {type: f32, count: 8388608}, read_stride: 5, write_stride: 1}}
  - {name: copy_stride_6, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 50331648}, out: {type: f32, count: 8388608}, read_stride: 6, write_stride: 1}}
  - {name: copy_stride_7, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 58720256}, out: {type: f32, count: 8388608}, read_stride: 7, write_stride: 1}}
  - {name: copy_stride_8, kernel: strided_copy, grid: 32768, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 8388608}, read_stride: 8, write_stride: 1}}
  - {name: copy_stride_9, kernel: strided_copy, grid: 29127, block: 256,
     args: {in: {type: f32, count: 67108608}, out: {type: f32, count: 7456512}, read_stride: 9, write_stride: 1}}
  - {name: copy_stride_10, kernel: strided_copy, grid: 26214, block: 256,
     args: {in: {type: f32, count: 67107840}, out: {type: f32, count: 6710784}, read_stride: 10, write_stride: 1}}
  - {name: copy_stride_11, kernel: strided_copy, grid: 23831, block: 256,
     args: {in: {type: f32, count: 67108096}, out: {type: f32, count: 6100736}, read_stride: 11, write_stride: 1}}
  - {name: copy_stride_12, kernel: strided_copy, grid: 21845, block: 256,
     args: {in: {type: f32, count: 67107840}, out: {type: f32, count: 5592320}, read_stride: 12, write_stride: 1}}
  - {name: copy_stride_13, kernel: strided_copy, grid: 20164, block: 256,
     args: {in: {type: f32, count: 67105792}, out: {type: f32, count: 5161984}, read_stride: 13, write_stride: 1}}
  - {name: copy_stride_14, kernel: strided_copy, grid: 18724, block: 256,
     args: {in: {type: f32, count: 67106816}, out: {type: f32, count: 4793344}, read_stride: 14, write_stride: 1}}
  - {name: copy_stride_15, kernel: strided_copy, grid: 17476, block: 256,
     args: {in: {type: f32, count: 67107840}, out: {type: f32, count: 4473856}, read_stride: 15, write_stride: 1}}
  - {name: copy_stride_16, kernel: strided_copy, grid: 16384, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 4194304}, read_stride: 16, write_stride: 1}}
  - {name: copy_stride_17, kernel: strided_copy, grid: 15420, block: 256,
     args: {in: {type: f32, count: 67107840}, out: {type: f32, count: 3947520}, read_stride: 17, write_stride: 1}}
  - {name: copy_stride_18, kernel: strided_copy, grid: 14563, block: 256,
     args: {in: {type: f32, count: 67106304}, out: {type: f32, count: 3728128}, read_stride: 18, write_stride: 1}}
  - {name: copy_stride_19, kernel: strided_copy, grid: 13797, block: 256,
     args: {in: {type: f32, count: 67108608}, out: {type: f32, count: 3532032}, read_stride: 19, write_stride: 1}}
  - {name: copy_stride_20, kernel: strided_copy, grid: 13107, block: 256,
     args: {in: {type: f32, count: 67107840}, out: {type: f32, count: 3355392}, read_stride: 20, write_stride: 1}}
  - {name: copy_stride_21, kernel: strided_copy, grid: 12483, block: 256,
     args: {in: {type: f32, count: 67108608}, out: {type: f32, count: 3195648}, read_stride: 21, write_stride: 1}}
  - {name: copy_stride_22, kernel: strided_copy, grid: 11915, block: 256,
     args: {in: {type: f32, count: 67105280}, out: {type: f32, count: 3050240}, read_stride: 22, write_stride: 1}}
  - {name: copy_stride_23, kernel: strided_copy, grid: 11397, block: 256,
     args: {in: {type: f32, count: 67105536}, out: {type: f32, count: 2917632}, read_stride: 23, write_stride: 1}}
  - {name: copy_stride_24, kernel: strided_copy, grid: 10922, block: 256,
     args: {in: {type: f32, count: 67104768}, out: {type: f32, count: 2796032}, read_stride: 24, write_stride: 1}}
  - {name: copy_stride_25, kernel: strided_copy, grid: 10485, block: 256,
     args: {in: {type: f32, count: 67104000}, out: {type: f32, count: 2684160}, read_stride: 25, write_stride: 1}}
  - {name: copy_stride_26, kernel: strided_copy, grid: 10082, block: 256,
     args: {in: {type: f32, count: 67105792}, out: {type: f32, count: 2580992}, read_stride: 26, write_stride: 1}}
  - {name: copy_stride_27, kernel: strided_copy, grid: 9709, block: 256,
     args: {in: {type: f32, count: 67108608}, out: {type: f32, count: 2485504}, read_stride: 27, write_stride: 1}}
  - {name: copy_stride_28, kernel: strided_copy, grid: 9362, block: 256,
     args: {in: {type: f32, count: 67106816}, out: {type: f32, count: 2396672}, read_stride: 28, write_stride: 1}}
  - {name: copy_stride_29, kernel: strided_copy, grid: 9039, block: 256,
     args: {in: {type: f32, count: 67105536}, out: {type: f32, count: 2313984}, read_stride: 29, write_stride: 1}}
  - {name: copy_stride_30, kernel: strided_copy, grid: 8738, block: 256,
     args: {in: {type: f32, count: 67107840}, out: {type: f32, count: 2236928}, read_stride: 30, write_stride: 1}}
  - {name: copy_stride_31, kernel: strided_copy, grid: 8456, block: 256,
     args: {in: {type: f32, count: 67106816}, out: {type: f32, count: 2164736}, read_stride: 31, write_stride: 1}}
  - {name: copy_stride_32, kernel: strided_copy, grid: 8192, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 2097152}, read_stride: 32, write_stride: 1}}
  - {name: copy_stride_48, kernel: strided_copy, grid: 5461, block: 256,
     args: {in: {type: f32, count: 67104768}, out: {type: f32, count: 1398016}, read_stride: 48, write_stride: 1}}
  - {name: copy_stride_64, kernel: strided_copy, grid: 4096, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 1048576}, read_stride: 64, write_stride: 1}}
  - {name: copy_stride_128, kernel: strided_copy, grid: 2048, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 524288}, read_stride: 128, write_stride: 1}}
  - {name: copy_stride_256, kernel: strided_copy, grid: 1024, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 262144}, read_stride: 256, write_stride: 1}}
  - {name: copy_stride_512, kernel: strided_copy, grid: 512, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 131072}, read_stride: 512, write_stride: 1}}
  - {name: copy_stride_1024, kernel: strided_copy, grid: 256, block: 256,
     args: {in: {type: f32, count: 67108864}, out: {type: f32, count: 65536}, read_stride: 1024, write_stride: 1}}
