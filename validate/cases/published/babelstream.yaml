# The four STREAM operations, at the two published sizes.
source: streams.cu
cases:
  - {name: copy_49999872, kernel: stream_copy, grid: 48828, block: 1024,
     args: {in: {type: f64, count: 49999872}, out: {type: f64, count: 49999872}}}
  - {name: scale_49999872, kernel: stream_scale, grid: 48828, block: 1024,
     args: {in: {type: f64, count: 49999872}, out: {type: f64, count: 49999872}}}
  - {name: add_49999872, kernel: stream_add, grid: 48828, block: 1024,
     args: {left: {type: f64, count: 49999872}, right: {type: f64, count: 49999872}, out: {type: f64, count: 49999872}}}
  - {name: triad_49999872, kernel: stream_triad, grid: 48828, block: 1024,
     args: {left: {type: f64, count: 49999872}, right: {type: f64, count: 49999872}, out: {type: f64, count: 49999872}}}
  - {name: copy_33554432, kernel: stream_copy, grid: 32768, block: 1024,
     args: {in: {type: f64, count: 33554432}, out: {type: f64, count: 33554432}}}
  - {name: scale_33554432, kernel: stream_scale, grid: 32768, block: 1024,
     args: {in: {type: f64, count: 33554432}, out: {type: f64, count: 33554432}}}
  - {name: add_33554432, kernel: stream_add, grid: 32768, block: 1024,
     args: {left: {type: f64, count: 33554432}, right: {type: f64, count: 33554432}, out: {type: f64, count: 33554432}}}
  - {name: triad_33554432, kernel: stream_triad, grid: 32768, block: 1024,
     args: {left: {type: f64, count: 33554432}, right: {type: f64, count: 33554432}, out: {type: f64, count: 33554432}}}
