source: analytics.cu
cases:
  - name: join_probe_buckets
    kernel: join_probe_buckets
    grid: [32768]
    block: [256]
    args:
      tags: {type: u32, count: 2097152, fill: random, below: 64, seed: 1}
      keys: {type: u32, count: 2097152, fill: random, below: 2147483648, seed: 2}
      table: {type: u32, count: 16777216, fill: random, below: 64, seed: 3}
      matches: {type: u32, count: 2097152, fill: zero}
      mask: 2097151
  - name: group_by_few_groups
    kernel: group_by_few_groups
    grid: [528]
    block: [256]
    args:
      flags: {type: u8, count: 6000000, fill: random, below: 3, seed: 1}
      statuses: {type: u8, count: 6000000, fill: random, below: 2, seed: 2}
      quantities: {type: f32, count: 6000000}
      prices: {type: f32, count: 6000000}
      discounts: {type: f32, count: 6000000}
      totals: {type: f64, count: 18, fill: zero}
      n: 6000000
  - name: select_staged
    kernel: select_staged
    grid: [8192]
    block: [256]
    args:
      column: {type: i32, count: 16777216, fill: random, below: 100, seed: 1}
      out: {type: i32, count: 16777216}
      counts: {type: i32, count: 8192}
      limit: 40
  - name: bitonic_sort_warps
    kernel: bitonic_sort_warps
    grid: [16384]
    block: [256]
    args:
      in: {type: i32, count: 4194304, fill: random, below: 1073741824, seed: 1}
      out: {type: i32, count: 4194304}
  - name: scan_by_doubling
    kernel: scan_by_doubling
    grid: [4096]
    block: [1024]
    args:
      in: {type: i64, count: 4194304}
      out: {type: i64, count: 4194304}
  - name: scan_by_doubling_small
    kernel: scan_by_doubling
    grid: [32]
    block: [1024]
    args:
      in: {type: i64, count: 32768}
      out: {type: i64, count: 32768}
  - name: histogram_by_edges
    kernel: histogram_by_edges
    grid: [1056]
    block: [256]
    args:
      values: {type: i32, count: 8388608, fill: random, below: 1024000, seed: 1}
      edges: {type: i32, count: 1024, fill: iota, step: 1000}
      histogram: {type: u32, count: 1024, fill: zero}
      n: 8388608
  - name: materialise_columns
    kernel: materialise_columns
    grid: [3907]
    block: [256]
    args:
      rows: {type: i32, count: 1000000, fill: random, below: 16000000, seed: 1}
      prices: {type: f64, count: 16000000}
      days: {type: i32, count: 16000000}
      codes: {type: i16, count: 16000000}
      out_prices: {type: f64, count: 1000000}
      out_days: {type: i32, count: 1000000}
      out_codes: {type: i16, count: 1000000}
      n: 1000000
  - name: run_length_decode
    kernel: run_length_decode
    grid: [2048]
    block: [256]
    args:
      values: {type: i32, count: 524288}
      starts: {type: i32, count: 524288, fill: iota, step: 24}
      lengths: {type: i32, count: 524288, fill: random, below: 25, seed: 1}
      out: {type: i32, count: 12582912}
  - name: run_length_decode_small
    kernel: run_length_decode
    grid: [32]
    block: [256]
    args:
      values: {type: i32, count: 8192}
      starts: {type: i32, count: 8192, fill: iota, step: 24}
      lengths: {type: i32, count: 8192, fill: random, below: 25, seed: 1}
      out: {type: i32, count: 196608}
