source: analytics.cu
cases:
  - name: star_join_aggregate
    kernel: star_join_aggregate
    grid: [1056]
    block: [512]
    args:
      suppliers: {type: i32, count: 12582912, fill: random, below: 20000, seed: 1}
      parts: {type: i32, count: 12582912, fill: random, below: 600000, seed: 2}
      days: {type: i32, count: 12582912, fill: random, below: 2556, seed: 3}
      revenue: {type: i32, count: 12582912}
      supplier_region: {type: i32, count: 20000, fill: random, below: 5, seed: 4}
      part_brand: {type: i32, count: 600000, fill: random, below: 25, seed: 5}
      day_year: {type: i32, count: 2556, fill: random, below: 7, seed: 6}
      totals: {type: u64, count: 175, fill: zero}
      n: 12582912
  - name: radix_scatter_pairs
    kernel: radix_scatter_pairs
    grid: [16384]
    block: [256]
    args:
      keys: {type: u32, count: 4194304, fill: random, below: 2147483648, seed: 1}
      values: {type: u32, count: 4194304}
      offsets: {type: i32, count: 2097152, fill: iota, step: 2}
      out_keys: {type: u32, count: 4194336}
      out_values: {type: u32, count: 4194336}
      shift: 4
  - name: histogram_bytes_per_warp
    kernel: histogram_bytes_per_warp
    grid: [1056]
    block: [256]
    args:
      data: {type: u8, count: 67108864, fill: random, below: 256, seed: 1}
      histogram: {type: u32, count: 256, fill: zero}
      n: 4194304
  - name: histogram_bytes_per_warp_small
    kernel: histogram_bytes_per_warp
    grid: [64]
    block: [256]
    args:
      data: {type: u8, count: 1048576, fill: random, below: 256, seed: 1}
      histogram: {type: u32, count: 256, fill: zero}
      n: 65536
  - name: merge_path
    kernel: merge_path
    grid: [2048]
    block: [256]
    args:
      a: {type: i32, count: 2097152, fill: iota, step: 3}
      b: {type: i32, count: 2097152, fill: iota, step: 5}
      out: {type: i32, count: 4194304}
      n: 2097152
  - name: hash_strings_fnv
    kernel: hash_strings_fnv
    grid: [3907]
    block: [256]
    args:
      text: {type: u8, count: 48000000, fill: random, below: 128, seed: 1}
      starts: {type: i32, count: 1000001, fill: iota, step: 48}
      lengths: {type: i32, count: 1000000, fill: random, below: 49, seed: 2}
      hashes: {type: u64, count: 1000000}
      n: 1000000
  - name: unpack_dictionary
    kernel: unpack_dictionary
    grid: [32768]
    block: [256]
    args:
      packed: {type: u32, count: 2883585, fill: random, below: 4294967295, seed: 1}
      dictionary: {type: i64, count: 2048}
      out: {type: i64, count: 8388608}
      bits: 11
  - name: scan_add_offsets
    kernel: scan_add_offsets
    grid: [16384]
    block: [1024]
    args:
      data: {type: u32, count: 16777216}
      offsets: {type: u32, count: 16384}
  - name: scan_add_offsets_small
    kernel: scan_add_offsets
    grid: [256]
    block: [1024]
    args:
      data: {type: u32, count: 262144}
      offsets: {type: u32, count: 256}
  - name: rows_to_columns
    kernel: rows_to_columns
    grid: [15625]
    block: [256]
    args:
      orders: {type: u32, count: 32000000}
      keys: {type: i64, count: 4000000}
      net_prices: {type: f64, count: 4000000}
      days: {type: i32, count: 4000000}
