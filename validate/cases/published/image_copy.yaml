# A three-channel image copied by pixel, and as a flat run.
source: ../corpus/classics.cu
cases:
  - {name: image_by_pixel, kernel: rgb_copy_by_pixel, grid: [640, 64], block: [32, 16],
     args: {in: {type: f32, count: 62914560}, out: {type: f32, count: 62914560}, width: 20480}}
  - {name: image_flat, kernel: rgb_copy_flat, grid: [640, 64], block: [32, 16],
     args: {in: {type: f32, count: 62914560}, out: {type: f32, count: 62914560}, width: 20480}}
