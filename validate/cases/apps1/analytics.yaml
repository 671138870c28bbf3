source: analytics.cu
cases:
  - name: join_probe_linear
    kernel: join_probe_linear
    grid: [8192]
    block: [256]
    args:
      keys: {type: u32, count: 2097152, fill: random, below: 1048576, seed: 1}
      occupied: {type: u8, count: 4194304, fill: random, below: 2, seed: 2}
      slot_keys: {type: u32, count: 4194304, fill: random, below: 1048576, seed: 3}
      slot_rows: {type: i32, count: 4194304}
      matches: {type: i32, count: 2097152}
      mask: 4194303
  - name: group_by_in_shared
    kernel: group_by_in_shared
    grid: [528]
    block: [512]
    shared: 8000
    args:
      groups: {type: i32, count: 16000000, fill: random, below: 1000, seed: 1}
      amounts: {type: i32, count: 16000000}
      totals: {type: i32, count: 1000, fill: zero}
      counts: {type: i32, count: 1000, fill: zero}
      group_count: 1000
      n: 16000000
  - name: filtered_revenue
    kernel: filtered_revenue
    grid: [2048]
    block: [256]
    args:
      day: {type: i32, count: 12000000, fill: random, below: 2555, seed: 1}
      discount: {type: f32, count: 12000000, fill: random, seed: 2}
      quantity: {type: i32, count: 12000000, fill: random, below: 50, seed: 3}
      price: {type: f64, count: 12000000}
      revenue: {type: f64, count: 1, fill: zero}
      n: 12000000
  - name: bitonic_global_step
    kernel: bitonic_global_step
    grid: [32768]
    block: [256]
    args:
      keys: {type: f32, count: 8388608, fill: random, seed: 1}
      distance: 1024
      run: 65536
  - name: scan_blocks_int4
    kernel: scan_blocks_int4
    grid: [12288]
    block: [256]
    args:
      in: {type: i32, count: 12582912}
      out: {type: i32, count: 12582912}
      totals: {type: i32, count: 12288}
  - name: scan_blocks_int4_small
    kernel: scan_blocks_int4
    grid: [128]
    block: [256]
    args:
      in: {type: i32, count: 131072}
      out: {type: i32, count: 131072}
      totals: {type: i32, count: 128}
  - name: lower_bound_search
    kernel: lower_bound_search
    grid: [4096]
    block: [256]
    args:
      sorted: {type: i32, count: 4000000, fill: iota, step: 4}
      needles: {type: i32, count: 1048576, fill: random, below: 16000000, seed: 1}
      positions: {type: i32, count: 1048576}
      n: 4000000
  - name: radix_count_digits
    kernel: radix_count_digits
    grid: [4096]
    block: [256]
    args:
      keys: {type: u32, count: 16777216, fill: random, below: 2147483648, seed: 1}
      counts: {type: u32, count: 1048576}
      shift: 8
  - name: compact_by_ballot
    kernel: compact_by_ballot
    grid: [16384]
    block: [512]
    args:
      values: {type: f32, count: 8388608, fill: random, seed: 1}
      rows: {type: i32, count: 8388608}
      counts: {type: i32, count: 16384}
      limit: 0.3
