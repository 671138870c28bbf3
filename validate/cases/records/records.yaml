source: records.cu
cases:
  - {name: copy_2_f32, kernel: "copy_records<float, 2>", grid: 16384, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 8388608}}}
  - {name: copy_4_f32, kernel: "copy_records<float, 4>", grid: 8192, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 8388608}}}
  - {name: copy_6_f32, kernel: "copy_records<float, 6>", grid: 5461, block: 256,
     args: {in: {type: f32, count: 8388096}, out: {type: f32, count: 8388096}}}
  - {name: copy_9_f32, kernel: "copy_records<float, 9>", grid: 3640, block: 256,
     args: {in: {type: f32, count: 8386560}, out: {type: f32, count: 8386560}}}
  - {name: copy_12_f32, kernel: "copy_records<float, 12>", grid: 2730, block: 256,
     args: {in: {type: f32, count: 8386560}, out: {type: f32, count: 8386560}}}
  - {name: copy_16_f32, kernel: "copy_records<float, 16>", grid: 2048, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 8388608}}}
  - {name: copy_4_u8, kernel: "copy_records<unsigned char, 4>", grid: 8192, block: 256,
     args: {in: {type: u8, count: 8388608}, out: {type: u8, count: 8388608}}}
  - {name: copy_8_u8, kernel: "copy_records<unsigned char, 8>", grid: 4096, block: 256,
     args: {in: {type: u8, count: 8388608}, out: {type: u8, count: 8388608}}}
  - {name: copy_16_u8, kernel: "copy_records<unsigned char, 16>", grid: 2048, block: 256,
     args: {in: {type: u8, count: 8388608}, out: {type: u8, count: 8388608}}}
  - {name: copy_3_f64, kernel: "copy_records<double, 3>", grid: 5461, block: 256,
     args: {in: {type: f64, count: 4194048}, out: {type: f64, count: 4194048}}}
  - {name: copy_5_f64, kernel: "copy_records<double, 5>", grid: 3276, block: 256,
     args: {in: {type: f64, count: 4193280}, out: {type: f64, count: 4193280}}}
  - {name: make_2_f32, kernel: "make_records<float, 2>", grid: 16384, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 8388608}, rounds: 0}}
  - {name: make_4_f32, kernel: "make_records<float, 4>", grid: 8192, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 8388608}, rounds: 0}}
  - {name: make_6_f32, kernel: "make_records<float, 6>", grid: 5461, block: 256,
     args: {in: {type: f32, count: 8388096}, out: {type: f32, count: 8388096}, rounds: 0}}
  - {name: make_9_f32, kernel: "make_records<float, 9>", grid: 3640, block: 256,
     args: {in: {type: f32, count: 8386560}, out: {type: f32, count: 8386560}, rounds: 0}}
  - {name: make_12_f32, kernel: "make_records<float, 12>", grid: 2730, block: 256,
     args: {in: {type: f32, count: 8386560}, out: {type: f32, count: 8386560}, rounds: 0}}
  - {name: make_16_f32, kernel: "make_records<float, 16>", grid: 2048, block: 256,
     args: {in: {type: f32, count: 8388608}, out: {type: f32, count: 8388608}, rounds: 0}}
  - {name: make_4_u8, kernel: "make_records<unsigned char, 4>", grid: 8192, block: 256,
     args: {in: {type: u8, count: 8388608}, out: {type: u8, count: 8388608}, rounds: 0}}
  - {name: make_8_u8, kernel: "make_records<unsigned char, 8>", grid: 4096, block: 256,
     args: {in: {type: u8, count: 8388608}, out: {type: u8, count: 8388608}, rounds: 0}}
  - {name: make_16_u8, kernel: "make_records<unsigned char, 16>", grid: 2048, block: 256,
     args: {in: {type: u8, count: 8388608}, out: {type: u8, count: 8388608}, rounds: 0}}
  - {name: make_3_f64, kernel: "make_records<double, 3>", grid: 5461, block: 256,
     args: {in: {type: f64, count: 4194048}, out: {type: f64, count: 4194048}, rounds: 0}}
  - {name: make_5_f64, kernel: "make_records<double, 5>", grid: 3276, block: 256,
     args: {in: {type: f64, count: 4193280}, out: {type: f64, count: 4193280}, rounds: 0}}
  - {name: work_6_f32, kernel: "make_records<float, 6>", grid: 5461, block: 256,
     args: {in: {type: f32, count: 8388096}, out: {type: f32, count: 8388096}, rounds: 64}}
  - {name: work_12_f32, kernel: "make_records<float, 12>", grid: 2730, block: 256,
     args: {in: {type: f32, count: 8386560}, out: {type: f32, count: 8386560}, rounds: 64}}
  - {name: work_5_f64, kernel: "make_records<double, 5>", grid: 3276, block: 256,
     args: {in: {type: f64, count: 4193280}, out: {type: f64, count: 4193280}, rounds: 64}}
