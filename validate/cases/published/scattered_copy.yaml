# A copy through shared memory that reads or writes every second float.
source: ../corpus/classics.cu
cases:
  - {name: scatter_read_1_write_1, kernel: "staged_copy<1, 1>", grid: 32768, block: 192,
     args: {in: {type: f32, count: 6291456}, out: {type: f32, count: 6291456}}}
  - {name: scatter_read_2_write_1, kernel: "staged_copy<2, 1>", grid: 32768, block: 192,
     args: {in: {type: f32, count: 12582912}, out: {type: f32, count: 6291456}}}
  - {name: scatter_read_1_write_2, kernel: "staged_copy<1, 2>", grid: 32768, block: 192,
     args: {in: {type: f32, count: 6291456}, out: {type: f32, count: 12582912}}}
  - {name: scatter_read_2_write_2, kernel: "staged_copy<2, 2>", grid: 32768, block: 192,
     args: {in: {type: f32, count: 12582912}, out: {type: f32, count: 12582912}}}
