source: atomics.cu
cases:
  - {name: hot_add, kernel: hot_add, grid: 512, block: 256,
     args: {keys: &keys {type: u32, count: 524288, fill: random, below: 1000000, seed: 1},
            total: &total {type: u32, count: 8}, out: &out {type: u32, count: 524288}}}
  - {name: hot_max, kernel: hot_max, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_wrap, kernel: hot_wrap, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_count, kernel: hot_count, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_exchange, kernel: hot_exchange, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_add_wide, kernel: hot_add_wide, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_count_wide, kernel: hot_count_wide, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_add_and_keep, kernel: hot_add_and_keep, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_max_and_keep, kernel: hot_max_and_keep, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_add_by_block, kernel: hot_add_by_block, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_add_by_warp, kernel: hot_add_by_warp, grid: 512, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: hot_add_floats_by_block, kernel: hot_add_floats_by_block, grid: 2048, block: 256,
     args: {keys: *keys, total: *total, out: *out}}
  - {name: bins_4_count, kernel: bins_count, grid: 2048, block: 256, args: {keys: *keys, out: *out, bits: 2}}
  - {name: bins_256_count, kernel: bins_count, grid: 2048, block: 256, args: {keys: *keys, out: *out, bits: 8}}
  - {name: bins_4_add, kernel: bins_add, grid: 2048, block: 256, args: {keys: *keys, out: *out, bits: 2}}
  - {name: bins_256_add, kernel: bins_add, grid: 2048, block: 256, args: {keys: *keys, out: *out, bits: 8}}
  - {name: bins_256_add_wide, kernel: bins_add_wide, grid: 2048, block: 256, args: {keys: *keys, out: *out, bits: 8}}
