# Sixteen floats per thread, a grid apart or in one chunk.
source: streams.cu
cases:
  - {name: coalesced_read, kernel: sixteen_read, grid: 262144, block: 64,
     args: {data: {type: f32, count: 268435456}, thread_step: 1, item_step: 16777216}}
  - {name: coalesced_write, kernel: sixteen_write, grid: 262144, block: 64,
     args: {data: {type: f32, count: 268435456}, thread_step: 1, item_step: 16777216}}
  - {name: chunk_read, kernel: sixteen_read, grid: 262144, block: 64,
     args: {data: {type: f32, count: 268435456}, thread_step: 16, item_step: 1}}
  - {name: chunk_write, kernel: sixteen_write, grid: 262144, block: 64,
     args: {data: {type: f32, count: 268435456}, thread_step: 16, item_step: 1}}
