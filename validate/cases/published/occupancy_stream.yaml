# Shared memory leaves two blocks per SM: 56 KiB each on an A100, 36 KiB on a V100, A40 or L40.
source: streams.cu
cases:
  - {name: fill_block_32_shared_36k, kernel: stream_fill, grid: 4194304, block: 32, shared: 36864,
     args: {out: {type: f64, count: 134217728}}}
  - {name: read_block_32_shared_36k, kernel: stream_read, grid: 4194304, block: 32, shared: 36864,
     args: {in: {type: f64, count: 134217728, fill: zero}, out: {type: f64, count: 1}}}
  - {name: scale_block_32_shared_36k, kernel: stream_scale, grid: 4194304, block: 32, shared: 36864,
     args: {in: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: triad_block_32_shared_36k, kernel: stream_triad, grid: 4194304, block: 32, shared: 36864,
     args: {left: {type: f64, count: 134217728}, right: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: fill_block_128_shared_36k, kernel: stream_fill, grid: 1048576, block: 128, shared: 36864,
     args: {out: {type: f64, count: 134217728}}}
  - {name: read_block_128_shared_36k, kernel: stream_read, grid: 1048576, block: 128, shared: 36864,
     args: {in: {type: f64, count: 134217728, fill: zero}, out: {type: f64, count: 1}}}
  - {name: scale_block_128_shared_36k, kernel: stream_scale, grid: 1048576, block: 128, shared: 36864,
     args: {in: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: triad_block_128_shared_36k, kernel: stream_triad, grid: 1048576, block: 128, shared: 36864,
     args: {left: {type: f64, count: 134217728}, right: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: fill_block_512_shared_36k, kernel: stream_fill, grid: 262144, block: 512, shared: 36864,
     args: {out: {type: f64, count: 134217728}}}
  - {name: read_block_512_shared_36k, kernel: stream_read, grid: 262144, block: 512, shared: 36864,
     args: {in: {type: f64, count: 134217728, fill: zero}, out: {type: f64, count: 1}}}
  - {name: scale_block_512_shared_36k, kernel: stream_scale, grid: 262144, block: 512, shared: 36864,
     args: {in: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: triad_block_512_shared_36k, kernel: stream_triad, grid: 262144, block: 512, shared: 36864,
     args: {left: {type: f64, count: 134217728}, right: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: fill_block_32_shared_56k, kernel: stream_fill, grid: 4194304, block: 32, shared: 57344,
     args: {out: {type: f64, count: 134217728}}}
  - {name: read_block_32_shared_56k, kernel: stream_read, grid: 4194304, block: 32, shared: 57344,
     args: {in: {type: f64, count: 134217728, fill: zero}, out: {type: f64, count: 1}}}
  - {name: scale_block_32_shared_56k, kernel: stream_scale, grid: 4194304, block: 32, shared: 57344,
     args: {in: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: triad_block_32_shared_56k, kernel: stream_triad, grid: 4194304, block: 32, shared: 57344,
     args: {left: {type: f64, count: 134217728}, right: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: fill_block_128_shared_56k, kernel: stream_fill, grid: 1048576, block: 128, shared: 57344,
     args: {out: {type: f64, count: 134217728}}}
  - {name: read_block_128_shared_56k, kernel: stream_read, grid: 1048576, block: 128, shared: 57344,
     args: {in: {type: f64, count: 134217728, fill: zero}, out: {type: f64, count: 1}}}
  - {name: scale_block_128_shared_56k, kernel: stream_scale, grid: 1048576, block: 128, shared: 57344,
     args: {in: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: triad_block_128_shared_56k, kernel: stream_triad, grid: 1048576, block: 128, shared: 57344,
     args: {left: {type: f64, count: 134217728}, right: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: fill_block_512_shared_56k, kernel: stream_fill, grid: 262144, block: 512, shared: 57344,
     args: {out: {type: f64, count: 134217728}}}
  - {name: read_block_512_shared_56k, kernel: stream_read, grid: 262144, block: 512, shared: 57344,
     args: {in: {type: f64, count: 134217728, fill: zero}, out: {type: f64, count: 1}}}
  - {name: scale_block_512_shared_56k, kernel: stream_scale, grid: 262144, block: 512, shared: 57344,
     args: {in: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
  - {name: triad_block_512_shared_56k, kernel: stream_triad, grid: 262144, block: 512, shared: 57344,
     args: {left: {type: f64, count: 134217728}, right: {type: f64, count: 134217728}, out: {type: f64, count: 134217728}}}
