# One chain of loads that hit in L1, hit in L2, or go to DRAM.
source: caches.cu
cases:
  - {name: latency_l1, kernel: dependent_loads, grid: 1, block: 1,
     args: {table: {type: u32, count: 256, fill: zero}, out: {type: u32, count: 1}, slots: 16, hops: 16384}}
  - {name: latency_l2, kernel: dependent_loads, grid: 1, block: 1,
     args: {table: {type: u32, count: 524288, fill: zero}, out: {type: u32, count: 1}, slots: 32768, hops: 32768}}
  - {name: latency_dram, kernel: dependent_loads, grid: 1, block: 1,
     args: {table: {type: u32, count: 268435456, fill: zero}, out: {type: u32, count: 1}, slots: 16777216, hops: 4096}}
