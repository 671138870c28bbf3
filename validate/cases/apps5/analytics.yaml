source: analytics.cu
cases:
  - name: zone_map_build
    kernel: zone_map_build
    grid: [4096]
    block: [256]
    args:
      column: {type: i64, count: 33554432, fill: random, below: 1099511627776, seed: 1}
      zones: {type: i64, count: 8192}
      page: 8192
  - name: strings_contain
    kernel: strings_contain
    grid: [1172]
    block: [256]
    args:
      text: {type: u8, count: 18000000, fill: random, below: 26, seed: 1}
      starts: {type: i32, count: 300000, fill: iota, step: 60}
      lengths: {type: i32, count: 300000, fill: random, below: 61, seed: 2}
      pattern: {type: u8, count: 4, fill: random, below: 26, seed: 3}
      found: {type: u8, count: 300000}
      size: 4
      n: 300000
  - name: delta_decode_warps
    kernel: delta_decode_warps
    grid: [4096]
    block: [128]
    args:
      deltas: {type: u16, count: 4194304}
      bases: {type: i64, count: 16384}
      out: {type: i64, count: 4194304}
  - name: hyperloglog_sketch
    kernel: hyperloglog_sketch
    grid: [264]
    block: [512]
    args:
      keys: {type: u32, count: 10000000, fill: random, below: 2147483648, seed: 1}
      sketch: {type: i32, count: 4096, fill: zero}
      n: 10000000
  - name: rank_sort_lists
    kernel: rank_sort_lists
    grid: [1024]
    block: [128]
    args:
      keys: {type: f32, count: 131072, fill: random, seed: 1}
      values: {type: i32, count: 131072}
      sizes: {type: i32, count: 1024, fill: random, below: 129, seed: 2}
      sorted_keys: {type: f32, count: 131072}
      sorted_values: {type: i32, count: 131072}
  - name: semi_join_group_sum
    kernel: semi_join_group_sum
    grid: [23438]
    block: [256]
    args:
      days: {type: i16, count: 6000000, fill: random, below: 2500, seed: 1}
      customers: {type: i32, count: 6000000, fill: random, below: 1500000, seed: 2}
      wanted: {type: u32, count: 46875, fill: random, below: 4294967296, seed: 3}
      nations: {type: u8, count: 1500000, fill: random, below: 25, seed: 4}
      prices: {type: f32, count: 6000000}
      totals: {type: f32, count: 25, fill: zero}
      since: 2300
      n: 6000000
  - name: coalesce_nullable
    kernel: coalesce_nullable
    grid: [2048]
    block: [256]
    args:
      a: {type: f64, count: 524288}
      b: {type: f64, count: 524288}
      a_valid: {type: u32, count: 16384, fill: random, below: 4294967296, seed: 1}
      b_valid: {type: u32, count: 16384, fill: random, below: 4294967296, seed: 2}
      out: {type: f64, count: 524288}
      out_valid: {type: u32, count: 16384}
  - name: product_quantiser_scan
    kernel: product_quantiser_scan
    grid: [1056]
    block: [256]
    args:
      codes: {type: u32, count: 16000000, fill: random, below: 4294967296, seed: 1}
      table: {type: f32, count: 4096}
      distances: {type: f32, count: 4000000}
      n: 4000000
