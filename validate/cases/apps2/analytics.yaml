source: analytics.cu
cases:
  - name: join_build_chains
    kernel: join_build_chains
    grid: [15625]
    block: [256]
    args:
      keys: {type: u64, count: 4000000, fill: random, below: 1099511627776, seed: 1}
      heads: {type: i32, count: 4194304, fill: zero}
      next: {type: i32, count: 4000000}
      mask: 4194303
  - name: group_by_global_stats
    kernel: group_by_global_stats
    grid: [11719]
    block: [256]
    args:
      groups: {type: i32, count: 3000000, fill: random, below: 5000, seed: 1}
      values: {type: i32, count: 3000000}
      sums: {type: u64, count: 5000, fill: zero}
      maxima: {type: i32, count: 5000, fill: zero}
      counts: {type: i32, count: 5000, fill: zero}
      n: 3000000
  - name: filter_to_bitmap
    kernel: filter_to_bitmap
    grid: [2112]
    block: [256]
    args:
      column: {type: i32, count: 25165824, fill: random, below: 1000, seed: 1}
      bitmap: {type: u32, count: 786432}
      low: 100
      high: 400
      n: 25165824
  - name: bitonic_sort_tiles
    kernel: bitonic_sort_tiles
    grid: [1024]
    block: [512]
    args:
      in: {type: u32, count: 1048576, fill: random, below: 1073741824, seed: 1}
      out: {type: u32, count: 1048576}
  - name: scan_up_down_sweep
    kernel: scan_up_down_sweep
    grid: [4096]
    block: [256]
    args:
      in: {type: f32, count: 2097152}
      out: {type: f32, count: 2097152}
  - name: scan_up_down_sweep_small
    kernel: scan_up_down_sweep
    grid: [64]
    block: [256]
    args:
      in: {type: f32, count: 32768}
      out: {type: f32, count: 32768}
  - name: bloom_filter_probe
    kernel: bloom_filter_probe
    grid: [16384]
    block: [256]
    args:
      keys: {type: u32, count: 4194304, fill: random, below: 2147483648, seed: 1}
      bits: {type: u32, count: 1048576, fill: random, below: 4294967295, seed: 2}
      present: {type: u8, count: 4194304}
      mask: 33554431
  - name: top8_per_thread
    kernel: top8_per_thread
    grid: [512]
    block: [128]
    args:
      scores: {type: f32, count: 8388608, fill: random, seed: 1}
      best_scores: {type: f32, count: 524288}
      best_items: {type: i32, count: 524288}
      width: 16384
  - name: segmented_sum_warp
    kernel: segmented_sum_warp
    grid: [8192]
    block: [256]
    args:
      starts: {type: i32, count: 65537, fill: iota, step: 200}
      lengths: {type: i32, count: 65536, fill: random, below: 201, seed: 1}
      values: {type: f32, count: 13107200}
      sums: {type: f32, count: 65536}
  - name: segmented_sum_warp_small
    kernel: segmented_sum_warp
    grid: [256]
    block: [256]
    args:
      starts: {type: i32, count: 2049, fill: iota, step: 200}
      lengths: {type: i32, count: 2048, fill: random, below: 201, seed: 1}
      values: {type: f32, count: 409600}
      sums: {type: f32, count: 2048}
