source: analytics.cu
cases:
  - name: count_min_update
    kernel: count_min_update
    grid: [7813]
    block: [256]
    args:
      keys: {type: u32, count: 2000000, fill: random, below: 5000000, seed: 1}
      counters: {type: u32, count: 1048576, fill: zero}
      width: 262144
      n: 2000000
  - name: rolling_statistics
    kernel: rolling_statistics
    grid: [7813]
    block: [256]
    args:
      values: {type: f64, count: 2000000}
      means: {type: f64, count: 2000000}
      variances: {type: f64, count: 2000000}
      window: 30
      n: 2000000
  - name: gather_strings_warp
    kernel: gather_strings_warp
    grid: [25000]
    block: [256]
    args:
      rows: {type: i32, count: 200000, fill: random, below: 2000000, seed: 1}
      starts: {type: i32, count: 2000000, fill: iota, step: 101}
      lengths: {type: i32, count: 2000000, fill: random, below: 102, seed: 2}
      text: {type: u8, count: 202000000}
      out: {type: u8, count: 20800000}
      slot: 104
  - name: radix_split_tiles
    kernel: radix_split_tiles
    grid: [4096]
    block: [256]
    args:
      in: {type: u32, count: 1048576, fill: random, below: 4294967296, seed: 1}
      out: {type: u32, count: 1048576}
      shift: 8
  - name: interval_join_count
    kernel: interval_join_count
    grid: [256]
    block: [256]
    args:
      events: {type: i32, count: 65536, fill: random, below: 1000000, seed: 1}
      begins: {type: i32, count: 1024, fill: random, below: 1000000, seed: 2}
      spans: {type: i32, count: 1024, fill: random, below: 5000, seed: 3}
      counts: {type: i32, count: 65536}
      intervals: 1024
  - name: forest_inference
    kernel: forest_inference
    grid: [391]
    block: [256]
    args:
      features: {type: f32, count: 2800000, fill: random, seed: 1}
      splits: {type: u8, count: 10200, fill: random, below: 28, seed: 2}
      thresholds: {type: f32, count: 10200, fill: random, seed: 3}
      leaves: {type: f32, count: 10240}
      scores: {type: f32, count: 100000}
      width: 28
      trees: 40
      n: 100000
  - name: timestamps_to_dates
    kernel: timestamps_to_dates
    grid: [1954]
    block: [256]
    args:
      seconds: {type: i64, count: 500000, fill: random, below: 2000000000, seed: 1}
      years: {type: i16, count: 500000}
      months: {type: u8, count: 500000}
      hours: {type: u8, count: 500000}
      n: 500000
  - name: count_run_ends
    kernel: count_run_ends
    grid: [12288]
    block: [256]
    args:
      keys: {type: i64, count: 25165825, fill: iota, step: 3}
      counts: {type: i32, count: 12288}
      bucket_bits: 4
