# Copies and transposes of 1024 x 1024 floats.
source: transposes.cu
cases:
  - {name: matrix_copy, kernel: matrix_copy, grid: [64, 64], block: [16, 16],
     args: {in: {type: f32, count: 1048576}, out: {type: f32, count: 1048576}, n: 1024}}
  - {name: matrix_copy_staged, kernel: matrix_copy_staged, grid: [64, 64], block: [16, 16],
     args: {in: {type: f32, count: 1048576}, out: {type: f32, count: 1048576}, n: 1024}}
  - {name: transpose_direct, kernel: transpose_direct, grid: [64, 64], block: [16, 16],
     args: {in: {type: f32, count: 1048576}, out: {type: f32, count: 1048576}, n: 1024}}
  - {name: transpose_staged, kernel: transpose_staged, grid: [64, 64], block: [16, 16],
     args: {in: {type: f32, count: 1048576}, out: {type: f32, count: 1048576}, n: 1024}}
  - {name: transpose_staged_padded, kernel: transpose_staged_padded, grid: [64, 64], block: [16, 16],
     args: {in: {type: f32, count: 1048576}, out: {type: f32, count: 1048576}, n: 1024}}
  - {name: transpose_diagonal, kernel: transpose_diagonal, grid: [64, 64], block: [16, 16],
     args: {in: {type: f32, count: 1048576}, out: {type: f32, count: 1048576}, n: 1024}}
