source: stalls.cu
cases:
  - {name: step_1_l2_every_1, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 32768}, out: {type: f32, count: 270336}, period: 1, far_lines: 1024}}
  - {name: step_1_l2_every_4, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 32768}, out: {type: f32, count: 270336}, period: 4, far_lines: 1024}}
  - {name: step_1_l2_every_16, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 32768}, out: {type: f32, count: 270336}, period: 16, far_lines: 1024}}
  - {name: step_1_l2_every_32, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 32768}, out: {type: f32, count: 270336}, period: 32, far_lines: 1024}}
  - {name: step_1_l2_every_64, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 32768}, out: {type: f32, count: 270336}, period: 64, far_lines: 1024}}
  - {name: step_1_l2_every_128, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 32768}, out: {type: f32, count: 270336}, period: 128, far_lines: 1024}}
  - {name: step_1_dram_every_1, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 67108864}, out: {type: f32, count: 270336}, period: 1, far_lines: 2097152}}
  - {name: step_1_dram_every_4, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 67108864}, out: {type: f32, count: 270336}, period: 4, far_lines: 2097152}}
  - {name: step_1_dram_every_16, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 67108864}, out: {type: f32, count: 270336}, period: 16, far_lines: 2097152}}
  - {name: step_1_dram_every_32, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 67108864}, out: {type: f32, count: 270336}, period: 32, far_lines: 2097152}}
  - {name: step_1_dram_every_64, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 67108864}, out: {type: f32, count: 270336}, period: 64, far_lines: 2097152}}
  - {name: step_1_dram_every_128, kernel: "hits_and_a_miss<1>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 67108864}, out: {type: f32, count: 270336}, period: 128, far_lines: 2097152}}
  - {name: step_2_l2_every_1, kernel: "hits_and_a_miss<2>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 32768}, out: {type: f32, count: 270336}, period: 1, far_lines: 1024}}
  - {name: step_2_l2_every_16, kernel: "hits_and_a_miss<2>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 32768}, out: {type: f32, count: 270336}, period: 16, far_lines: 1024}}
  - {name: step_2_dram_every_1, kernel: "hits_and_a_miss<2>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 67108864}, out: {type: f32, count: 270336}, period: 1, far_lines: 2097152}}
  - {name: step_2_dram_every_16, kernel: "hits_and_a_miss<2>", grid: 1056, block: 256,
     args: {near: {type: f32, count: 4096}, far: {type: f32, count: 67108864}, out: {type: f32, count: 270336}, period: 16, far_lines: 2097152}}
