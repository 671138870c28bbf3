# The probes of `warpcost calibrate`, as an ordinary case file for a card with 132 SMs and 50 MiB of
# L2. For another card, calibrate scales each number that is tagged `!sms` by the SM count, and adds
# to each one tagged `!l2_bits` the number of times that L2 has doubled.
source: probes.cu
cases:

  # The fixed cost of a launch.
  - {name: empty_one_warp, kernel: empty, grid: 1, block: 32}
  - {name: empty_one_wave, kernel: empty, grid: !sms 1056, block: 256}
  - {name: tiny_write, kernel: "write_once<float>", grid: 1, block: 256,
     args: {out: &small {type: f32, count: 8388608, fill: zero}, stride: 1}}
  - {name: tiny_read, kernel: "read_once<float>", grid: 1, block: 256,
     args: {in: *small, sink: &sink {type: f32, count: 1}, stride: 1}}
  - {name: tiny_copy, kernel: "copy_once<float>", grid: 1, block: 256,
     args: {in: *small, out: *small}}
  - {name: copy_block_per_sm, kernel: "copy_once<float>", grid: !sms 132, block: 256,
     args: {in: *small, out: *small}}
  - {name: copy_one_wave, kernel: "copy_once<float>", grid: !sms 1056, block: 256,
     args: {in: *small, out: *small}}
  - {name: copy_four_waves, kernel: "copy_once<float>", grid: !sms 4224, block: 256,
     args: {in: *small, out: *small}}

  # The rate at which blocks start.
  - {name: blocks_of_32, kernel: empty, grid: 65536, block: 32}
  - {name: blocks_of_128, kernel: empty, grid: 65536, block: 128}
  - {name: blocks_of_256, kernel: empty, grid: 65536, block: 256}
  - {name: blocks_of_512, kernel: empty, grid: 65536, block: 512}
  - {name: blocks_of_1024, kernel: empty, grid: 65536, block: 1024}
  - {name: blocks_with_shared, kernel: empty, grid: 65536, block: 128, shared: 49152}
  - {name: blocks_that_wait, kernel: "read_once<float>", grid: 65536, block: 32, shared: 49152,
     args: {in: *small, sink: *sink, stride: 1}}

  # Dependent loads. The latency is the difference between a long chain and a short one.
  - {name: latency_l1_lane_short, kernel: chase, grid: 1, block: 1,
     args: {table: &chain {type: u32, count: 33554432, fill: iota}, sink: &int_sink {type: u32, count: 1}, lane_stride: 1, stride: 32, hops: 64, rounds: 32}}
  - {name: latency_l1_lane_long, kernel: chase, grid: 1, block: 1,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 32, hops: 64, rounds: 64}}
  - {name: latency_l2_lane_short, kernel: chase, grid: 1, block: 1, l1: off,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 1056, hops: 128, rounds: 2}}
  - {name: latency_l2_lane_long, kernel: chase, grid: 1, block: 1, l1: off,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 1056, hops: 128, rounds: 4}}
  - {name: latency_dram_lane_short, kernel: chase, grid: 1, block: 1,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 1056, hops: 256, rounds: 1}}
  - {name: latency_dram_lane_long, kernel: chase, grid: 1, block: 1,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 1056, hops: 512, rounds: 1}}
  - {name: latency_l1_warp_short, kernel: chase, grid: 1, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 32, hops: 64, rounds: 32}}
  - {name: latency_l1_warp_long, kernel: chase, grid: 1, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 32, hops: 64, rounds: 64}}
  - {name: latency_l2_warp_short, kernel: chase, grid: 1, block: 32, l1: off,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 1056, hops: 128, rounds: 2}}
  - {name: latency_l2_warp_long, kernel: chase, grid: 1, block: 32, l1: off,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 1056, hops: 128, rounds: 4}}
  - {name: latency_dram_warp_short, kernel: chase, grid: 1, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 1056, hops: 256, rounds: 1}}
  - {name: latency_dram_warp_long, kernel: chase, grid: 1, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 1056, hops: 512, rounds: 1}}
  - {name: latency_l1_scattered_short, kernel: chase, grid: 1, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 32, stride: 1024, hops: 8, rounds: 64}}
  - {name: latency_l1_scattered_long, kernel: chase, grid: 1, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 32, stride: 1024, hops: 8, rounds: 128}}
  - {name: latency_l2_scattered_short, kernel: chase, grid: 1, block: 32, l1: off,
     args: {table: *chain, sink: *int_sink, lane_stride: 32, stride: 1056, hops: 128, rounds: 2}}
  - {name: latency_l2_scattered_long, kernel: chase, grid: 1, block: 32, l1: off,
     args: {table: *chain, sink: *int_sink, lane_stride: 32, stride: 1056, hops: 128, rounds: 4}}
  - {name: latency_dram_scattered_short, kernel: chase, grid: 1, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 32, stride: 1056, hops: 256, rounds: 1}}
  - {name: latency_dram_scattered_long, kernel: chase, grid: 1, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 32, stride: 1056, hops: 512, rounds: 1}}
  - {name: latency_shared_short, kernel: chase_shared, grid: 1, block: 32,
     args: {sink: *int_sink, lane_stride: 1, hops: 2048}}
  - {name: latency_shared_long, kernel: chase_shared, grid: 1, block: 32,
     args: {sink: *int_sink, lane_stride: 1, hops: 4096}}
  - {name: latency_shared_conflicts, kernel: chase_shared, grid: 1, block: 32,
     args: {sink: *int_sink, lane_stride: 32, hops: 2048}}
  - {name: latency_dram_far, kernel: chase, grid: 1, block: 1,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 65568, hops: 256, rounds: 1}}
  - {name: latency_l2_every_sm, kernel: chase, grid: !sms 132, block: 32, l1: off,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 8224, hops: 32, rounds: 16}}
  - {name: latency_dram_every_sm, kernel: chase, grid: !sms 132, block: 32,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, stride: 8224, hops: 256, rounds: 1}}

  # A loop that stores to one address, with and without loading it again.
  - {name: reload_one_warp, kernel: store_and_reload, grid: 1, block: 32,
     args: {values: *small, distance: 0, iterations: 512}}
  - {name: accumulate_one_warp, kernel: accumulate_in_memory, grid: 1, block: 32,
     args: {in: *small, sums: *small, iterations: 512}}
  - {name: reload_one_wave, kernel: store_and_reload, grid: !sms 1056, block: 256,
     args: {values: *small, distance: 0, iterations: 64}}
  - {name: accumulate_one_wave, kernel: accumulate_in_memory, grid: !sms 1056, block: 256,
     args: {in: *small, sums: *small, iterations: 64}}
  - {name: reload_other_line, kernel: store_and_reload, grid: 1, block: 32,
     args: {values: *small, distance: 1024, iterations: 512}}

  # DRAM bandwidth against the loads in flight: warps per SM, and loads per thread.
  - {name: flight_4_warps_1_float, kernel: "sweep_read<float, 1>", grid: !sms 132, block: 128,
     args: {in: &large {type: f32, count: 67108864, fill: zero}, sink: *sink, count: 16777216, stride: 1, bits: 26}}
  - {name: flight_4_warps_4_float, kernel: "sweep_read<float, 4>", grid: !sms 132, block: 128,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_4_warps_16_float, kernel: "sweep_read<float, 16>", grid: !sms 132, block: 128,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_4_warps_1_float4, kernel: "sweep_read<float4, 1>", grid: !sms 132, block: 128,
     args: {in: *large, sink: *sink, count: 12582912, stride: 1, bits: 24}}
  - {name: flight_4_warps_4_float4, kernel: "sweep_read<float4, 4>", grid: !sms 132, block: 128,
     args: {in: *large, sink: *sink, count: 12582912, stride: 1, bits: 24}}
  - {name: flight_16_warps_1_float, kernel: "sweep_read<float, 1>", grid: !sms 264, block: 256,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_16_warps_4_float, kernel: "sweep_read<float, 4>", grid: !sms 264, block: 256,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_16_warps_16_float, kernel: "sweep_read<float, 16>", grid: !sms 264, block: 256,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_16_warps_1_float4, kernel: "sweep_read<float4, 1>", grid: !sms 264, block: 256,
     args: {in: *large, sink: *sink, count: 12582912, stride: 1, bits: 24}}
  - {name: flight_16_warps_4_float4, kernel: "sweep_read<float4, 4>", grid: !sms 264, block: 256,
     args: {in: *large, sink: *sink, count: 12582912, stride: 1, bits: 24}}
  - {name: flight_32_warps_1_float, kernel: "sweep_read<float, 1>", grid: !sms 528, block: 256,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_32_warps_4_float, kernel: "sweep_read<float, 4>", grid: !sms 528, block: 256,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_32_warps_1_float4, kernel: "sweep_read<float4, 1>", grid: !sms 528, block: 256,
     args: {in: *large, sink: *sink, count: 12582912, stride: 1, bits: 24}}
  - {name: flight_32_warps_4_float4, kernel: "sweep_read<float4, 4>", grid: !sms 528, block: 256,
     args: {in: *large, sink: *sink, count: 12582912, stride: 1, bits: 24}}
  - {name: flight_64_warps_1_float, kernel: "sweep_read<float, 1>", grid: !sms 1056, block: 256,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_64_warps_4_float, kernel: "sweep_read<float, 4>", grid: !sms 1056, block: 256,
     args: {in: *large, sink: *sink, count: 50331648, stride: 1, bits: 26}}
  - {name: flight_64_warps_1_float4, kernel: "sweep_read<float4, 1>", grid: !sms 1056, block: 256,
     args: {in: *large, sink: *sink, count: 12582912, stride: 1, bits: 24}}
  - {name: flight_64_warps_4_float4, kernel: "sweep_read<float4, 4>", grid: !sms 1056, block: 256,
     args: {in: *large, sink: *sink, count: 12582912, stride: 1, bits: 24}}

  # Dense reads, writes and copies.
  - {name: dense_read_float, kernel: "read_once<float>", grid: 131072, block: 512,
     args: {in: *large, sink: *sink, stride: 1}}
  - {name: dense_write_float, kernel: "write_once<float>", grid: 131072, block: 512,
     args: {out: *large, stride: 1}}
  - {name: dense_copy_float, kernel: "copy_once<float>", grid: 131072, block: 512,
     args: {in: *large, out: *large}}
  - {name: dense_read_float4, kernel: "read_once<float4>", grid: 32768, block: 512,
     args: {in: *large, sink: *sink, stride: 1}}
  - {name: dense_write_float4, kernel: "write_once<float4>", grid: 32768, block: 512,
     args: {out: *large, stride: 1}}
  - {name: dense_copy_float4, kernel: "copy_once<float4>", grid: 32768, block: 512,
     args: {in: *large, out: *large}}
  - {name: dense_update, kernel: update_once, grid: 131072, block: 512,
     args: {values: *large, stride: 1}}
  - {name: dense_read_4mb, kernel: "read_once<float4>", grid: 1024, block: 256,
     args: {in: *large, sink: *sink, stride: 1}}
  - {name: dense_write_4mb, kernel: "write_once<float4>", grid: 1024, block: 256,
     args: {out: *large, stride: 1}}
  - {name: dense_read_16mb, kernel: "read_once<float4>", grid: 4096, block: 256,
     args: {in: *large, sink: *sink, stride: 1}}
  - {name: dense_write_16mb, kernel: "write_once<float4>", grid: 4096, block: 256,
     args: {out: *large, stride: 1}}

  # One word in every so many bytes of DRAM. The strides of 32 to 256 B show the fetch size.
  - {name: sparse_read_32, kernel: "read_once<float>", grid: 16384, block: 256,
     args: {in: &huge {type: f32, count: 268435456, fill: zero}, sink: *sink, stride: 8}}
  - {name: sparse_write_32, kernel: "write_once<float>", grid: 16384, block: 256,
     args: {out: *huge, stride: 8}}
  - {name: sparse_read_64, kernel: "read_once<float>", grid: 16384, block: 256,
     args: {in: *huge, sink: *sink, stride: 16}}
  - {name: sparse_write_64, kernel: "write_once<float>", grid: 16384, block: 256,
     args: {out: *huge, stride: 16}}
  - {name: sparse_read_128, kernel: "read_once<float>", grid: 16384, block: 256,
     args: {in: *huge, sink: *sink, stride: 32}}
  - {name: sparse_write_128, kernel: "write_once<float>", grid: 16384, block: 256,
     args: {out: *huge, stride: 32}}
  - {name: sparse_read_256, kernel: "read_once<float>", grid: 16384, block: 256,
     args: {in: *huge, sink: *sink, stride: 64}}
  - {name: sparse_write_256, kernel: "write_once<float>", grid: 16384, block: 256,
     args: {out: *huge, stride: 64}}
  - {name: sparse_read_512, kernel: "read_once<float>", grid: 8192, block: 256,
     args: {in: *huge, sink: *sink, stride: 128}}
  - {name: sparse_write_512, kernel: "write_once<float>", grid: 8192, block: 256,
     args: {out: *huge, stride: 128}}
  - {name: sparse_read_1024, kernel: "read_once<float>", grid: 4096, block: 256,
     args: {in: *huge, sink: *sink, stride: 256}}
  - {name: sparse_write_1024, kernel: "write_once<float>", grid: 4096, block: 256,
     args: {out: *huge, stride: 256}}
  - {name: sparse_read_4096, kernel: "read_once<float>", grid: 1024, block: 256,
     args: {in: *huge, sink: *sink, stride: 1024}}
  - {name: sparse_write_4096, kernel: "write_once<float>", grid: 1024, block: 256,
     args: {out: *huge, stride: 1024}}
  - {name: sparse_update_64, kernel: update_once, grid: 16384, block: 256,
     args: {values: *huge, stride: 16}}
  - {name: sparse_update_256, kernel: update_once, grid: 16384, block: 256,
     args: {values: *huge, stride: 64}}

  # Runs of so many bytes, at random places in DRAM.
  - {name: random_read_4, kernel: random_read, grid: 4096, block: 512,
     args: {in: *huge, sink: *sink, run_bits: 0, bits: 28}}
  - {name: random_write_4, kernel: random_write, grid: 4096, block: 512,
     args: {out: *huge, run_bits: 0, bits: 28}}
  - {name: random_read_32, kernel: random_read, grid: 32768, block: 512,
     args: {in: *huge, sink: *sink, run_bits: 3, bits: 28}}
  - {name: random_write_32, kernel: random_write, grid: 32768, block: 512,
     args: {out: *huge, run_bits: 3, bits: 28}}
  - {name: random_read_64, kernel: random_read, grid: 65536, block: 512,
     args: {in: *huge, sink: *sink, run_bits: 4, bits: 28}}
  - {name: random_write_64, kernel: random_write, grid: 65536, block: 512,
     args: {out: *huge, run_bits: 4, bits: 28}}
  - {name: random_read_128, kernel: random_read, grid: 65536, block: 512,
     args: {in: *huge, sink: *sink, run_bits: 5, bits: 28}}
  - {name: random_write_128, kernel: random_write, grid: 65536, block: 512,
     args: {out: *huge, run_bits: 5, bits: 28}}
  - {name: random_read_512, kernel: random_read, grid: 65536, block: 512,
     args: {in: *huge, sink: *sink, run_bits: 7, bits: 28}}
  - {name: random_write_512, kernel: random_write, grid: 65536, block: 512,
     args: {out: *huge, run_bits: 7, bits: 28}}

  # L2 from all SMs and from one: whole lines, parts of each sector, and one sector per line.
  - {name: l2_read_lines_all, kernel: "sweep_read<float, 4>", grid: !sms 1056, block: 256, l1: off,
     args: {in: *small, sink: *sink, count: 67108864, stride: 1, bits: !l2_bits 20}}
  - {name: l2_write_lines_all, kernel: "sweep_write<float>", grid: !sms 1056, block: 256,
     args: {out: *small, count: 33554432, stride: 1, bits: !l2_bits 20}}
  - {name: l2_read_wide_all, kernel: "sweep_read<float4, 4>", grid: !sms 1056, block: 256, l1: off,
     args: {in: *small, sink: *sink, count: 33554432, stride: 1, bits: !l2_bits 18}}
  - {name: l2_write_wide_all, kernel: "sweep_write<float4>", grid: !sms 1056, block: 256,
     args: {out: *small, count: 16777216, stride: 1, bits: !l2_bits 18}}
  - {name: l2_read_partial_all, kernel: "sweep_read<float, 4>", grid: !sms 1056, block: 256, l1: off,
     args: {in: *small, sink: *sink, count: 16777216, stride: 8, bits: !l2_bits 20}}
  - {name: l2_write_partial_all, kernel: "sweep_write<float>", grid: !sms 1056, block: 256,
     args: {out: *small, count: 8388608, stride: 8, bits: !l2_bits 20}}
  - {name: l2_read_halves_all, kernel: "sweep_read<float, 4>", grid: !sms 1056, block: 256, l1: off,
     args: {in: *small, sink: *sink, count: 8388608, stride: 16, bits: !l2_bits 20}}
  - {name: l2_write_halves_all, kernel: "sweep_write<float>", grid: !sms 1056, block: 256,
     args: {out: *small, count: 4194304, stride: 16, bits: !l2_bits 20}}
  - {name: l2_read_sectors_all, kernel: "sweep_read<float, 4>", grid: !sms 1056, block: 256, l1: off,
     args: {in: *small, sink: *sink, count: 8388608, stride: 33, bits: !l2_bits 20}}
  - {name: l2_write_sectors_all, kernel: "sweep_write<float>", grid: !sms 1056, block: 256,
     args: {out: *small, count: 4194304, stride: 33, bits: !l2_bits 20}}
  - {name: l2_read_lines_one, kernel: "sweep_read<float, 4>", grid: 1, block: 1024, l1: off,
     args: {in: *small, sink: *sink, count: 1048576, stride: 1, bits: 17}}
  - {name: l2_write_lines_one, kernel: "sweep_write<float>", grid: 1, block: 1024,
     args: {out: *small, count: 524288, stride: 1, bits: 17}}
  - {name: l2_read_wide_one, kernel: "sweep_read<float4, 4>", grid: 1, block: 1024, l1: off,
     args: {in: *small, sink: *sink, count: 524288, stride: 1, bits: 15}}
  - {name: l2_write_wide_one, kernel: "sweep_write<float4>", grid: 1, block: 1024,
     args: {out: *small, count: 262144, stride: 1, bits: 15}}
  - {name: l2_read_partial_one, kernel: "sweep_read<float, 4>", grid: 1, block: 1024, l1: off,
     args: {in: *small, sink: *sink, count: 262144, stride: 8, bits: 17}}
  - {name: l2_write_partial_one, kernel: "sweep_write<float>", grid: 1, block: 1024,
     args: {out: *small, count: 131072, stride: 8, bits: 17}}
  - {name: l2_read_halves_one, kernel: "sweep_read<float, 4>", grid: 1, block: 1024, l1: off,
     args: {in: *small, sink: *sink, count: 131072, stride: 16, bits: 17}}
  - {name: l2_write_halves_one, kernel: "sweep_write<float>", grid: 1, block: 1024,
     args: {out: *small, count: 65536, stride: 16, bits: 17}}
  - {name: l2_read_sectors_one, kernel: "sweep_read<float, 4>", grid: 1, block: 1024, l1: off,
     args: {in: *small, sink: *sink, count: 131072, stride: 33, bits: 17}}
  - {name: l2_write_sectors_one, kernel: "sweep_write<float>", grid: 1, block: 1024,
     args: {out: *small, count: 65536, stride: 33, bits: 17}}
  - {name: l2_read_lines_block_per_sm, kernel: "sweep_read<float, 4>", grid: !sms 132, block: 256, l1: off,
     args: {in: *small, sink: *sink, count: 33554432, stride: 1, bits: !l2_bits 20}}

  # All SMs read the same 1 KB, 64 KB or 1 MB at the same time.
  - {name: together_1kb, kernel: read_together, grid: !sms 132, block: 256, l1: off,
     args: {in: *small, sink: *sink, bits: 8, iterations: 1024}}
  - {name: together_64kb, kernel: read_together, grid: !sms 132, block: 256, l1: off,
     args: {in: *small, sink: *sink, bits: 14, iterations: 1024}}
  - {name: together_1mb, kernel: read_together, grid: !sms 132, block: 256, l1: off,
     args: {in: *small, sink: *sink, bits: 18, iterations: 1024}}
  - {name: together_through_l1, kernel: read_together, grid: !sms 528, block: 256,
     args: {in: *small, sink: *sink, bits: 18, iterations: 1024}}

  # L2's useful size: so many MiB, read again and again.
  - {name: resweep_1mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 65536, rounds: 96}}
  - {name: resweep_2mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 131072, rounds: 96}}
  - {name: resweep_3mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 196608, rounds: 96}}
  - {name: resweep_4mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 262144, rounds: 96}}
  - {name: resweep_6mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 393216, rounds: 64}}
  - {name: resweep_8mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 524288, rounds: 48}}
  - {name: resweep_12mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 786432, rounds: 32}}
  - {name: resweep_16mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 1048576, rounds: 24}}
  - {name: resweep_20mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 1310720, rounds: 19}}
  - {name: resweep_24mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 1572864, rounds: 16}}
  - {name: resweep_28mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 1835008, rounds: 13}}
  - {name: resweep_32mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 2097152, rounds: 12}}
  - {name: resweep_40mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 2621440, rounds: 9}}
  - {name: resweep_48mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 3145728, rounds: 8}}
  - {name: resweep_64mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 4194304, rounds: 6}}
  - {name: resweep_96mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 6291456, rounds: 4}}
  - {name: resweep_128mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 8388608, rounds: 4}}
  - {name: resweep_192mib, kernel: resweep, grid: !sms 528, block: 256, l1: off,
     args: {in: *large, sink: *sink, words: 12582912, rounds: 4}}

  # L1 and shared memory: no conflicts, 32 lines, and one bank.
  - {name: l1_step_1, kernel: "sweep_read<float, 16>", grid: !sms 528, block: 256,
     args: {in: *small, sink: *sink, count: 134217728, stride: 1, bits: 12}}
  - {name: l1_step_33, kernel: "sweep_read<float, 16>", grid: !sms 528, block: 256,
     args: {in: *small, sink: *sink, count: 33554432, stride: 33, bits: 12}}
  - {name: l1_step_32, kernel: "sweep_read<float, 16>", grid: !sms 528, block: 256,
     args: {in: *small, sink: *sink, count: 8388608, stride: 32, bits: 12}}
  - {name: l1_wide, kernel: "sweep_read<float4, 4>", grid: !sms 528, block: 256,
     args: {in: *small, sink: *sink, count: 33554432, stride: 1, bits: 10}}
  - {name: shared_step_1, kernel: read_shared, grid: !sms 528, block: 256,
     args: {sink: *sink, lane_stride: 1, iterations: 2048}}
  - {name: shared_step_32, kernel: read_shared, grid: !sms 528, block: 256,
     args: {sink: *sink, lane_stride: 32, iterations: 128}}

  # Atomics: all lanes on one word or each on its own, over so many lines. A red has no result.
  - {name: red_int_one_word, kernel: "add_atomically<int, false>", grid: !sms 132, block: 256,
     args: {table: &ints {type: i32, count: 8388608, fill: zero}, sink: *int_sink, lane_stride: 0, bits: 0, iterations: 1}}
  - {name: red_int_one_line, kernel: "add_atomically<int, false>", grid: !sms 528, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: 5, iterations: 4}}
  - {name: red_int_8_lines, kernel: "add_atomically<int, false>", grid: !sms 528, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: 8, iterations: 16}}
  - {name: red_int_64_lines, kernel: "add_atomically<int, false>", grid: !sms 528, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: 11, iterations: 64}}
  - {name: red_int_spread, kernel: "add_atomically<int, false>", grid: !sms 1056, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: !l2_bits 20, iterations: 64}}
  - {name: red_int_same_word_spread, kernel: "add_atomically<int, false>", grid: !sms 1056, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 0, bits: !l2_bits 20, iterations: 8}}
  - {name: red_int_scattered, kernel: "add_atomically<int, false>", grid: !sms 1056, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 33, bits: !l2_bits 20, iterations: 16}}
  - {name: atom_int_one_word, kernel: "add_atomically<int, true>", grid: !sms 132, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 0, bits: 0, iterations: 1}}
  - {name: atom_int_one_line, kernel: "add_atomically<int, true>", grid: !sms 528, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: 5, iterations: 4}}
  - {name: atom_int_8_lines, kernel: "add_atomically<int, true>", grid: !sms 528, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: 8, iterations: 16}}
  - {name: atom_int_64_lines, kernel: "add_atomically<int, true>", grid: !sms 528, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: 11, iterations: 64}}
  - {name: atom_int_spread, kernel: "add_atomically<int, true>", grid: !sms 1056, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: !l2_bits 20, iterations: 64}}
  - {name: atom_int_same_word_spread, kernel: "add_atomically<int, true>", grid: !sms 1056, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 0, bits: !l2_bits 20, iterations: 8}}
  - {name: atom_int_scattered, kernel: "add_atomically<int, true>", grid: !sms 1056, block: 256,
     args: {table: *ints, sink: *int_sink, lane_stride: 33, bits: !l2_bits 20, iterations: 16}}
  - {name: atom_latency, kernel: "add_atomically<int, true>", grid: 1, block: 32,
     args: {table: *ints, sink: *int_sink, lane_stride: 1, bits: !l2_bits 16, iterations: 16384}}
  - {name: red_int_random_16, kernel: "add_at_random<int>", grid: 1024, block: 256,
     args: {table: *ints, bits: 4}}
  - {name: red_int_random_256, kernel: "add_at_random<int>", grid: 1024, block: 256,
     args: {table: *ints, bits: 8}}
  - {name: red_int_random_4096, kernel: "add_at_random<int>", grid: 8192, block: 256,
     args: {table: *ints, bits: 12}}
  - {name: red_int_random_65536, kernel: "add_at_random<int>", grid: 8192, block: 256,
     args: {table: *ints, bits: 16}}
  - {name: total_int_1_lanes, kernel: "add_to_total<int>", grid: 4096, block: 256,
     args: {sum: *ints, lanes: 1}}
  - {name: total_int_32_lanes, kernel: "add_to_total<int>", grid: 4096, block: 256,
     args: {sum: *ints, lanes: 32}}
  - {name: shared_atomic_int_spread, kernel: "add_in_shared<int>", grid: !sms 528, block: 256,
     args: {sink: *int_sink, lane_stride: 1, warp_stride: 32, iterations: 512}}
  - {name: shared_atomic_int_one_line, kernel: "add_in_shared<int>", grid: !sms 528, block: 256,
     args: {sink: *int_sink, lane_stride: 1, warp_stride: 0, iterations: 256}}
  - {name: shared_atomic_int_one_bank, kernel: "add_in_shared<int>", grid: !sms 528, block: 256,
     args: {sink: *int_sink, lane_stride: 32, warp_stride: 1, iterations: 64}}
  - {name: shared_atomic_int_word_per_warp, kernel: "add_in_shared<int>", grid: !sms 528, block: 256,
     args: {sink: *int_sink, lane_stride: 0, warp_stride: 1, iterations: 16}}
  - {name: shared_atomic_int_one_word, kernel: "add_in_shared<int>", grid: !sms 528, block: 256,
     args: {sink: *int_sink, lane_stride: 0, warp_stride: 0, iterations: 8}}
  - {name: red_float_one_word, kernel: "add_atomically<float, false>", grid: !sms 132, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 0, bits: 0, iterations: 1}}
  - {name: red_float_one_line, kernel: "add_atomically<float, false>", grid: !sms 528, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 1, bits: 5, iterations: 4}}
  - {name: red_float_8_lines, kernel: "add_atomically<float, false>", grid: !sms 528, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 1, bits: 8, iterations: 16}}
  - {name: red_float_64_lines, kernel: "add_atomically<float, false>", grid: !sms 528, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 1, bits: 11, iterations: 64}}
  - {name: red_float_spread, kernel: "add_atomically<float, false>", grid: !sms 1056, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 1, bits: !l2_bits 20, iterations: 64}}
  - {name: red_float_same_word_spread, kernel: "add_atomically<float, false>", grid: !sms 1056, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 0, bits: !l2_bits 20, iterations: 8}}
  - {name: red_float_scattered, kernel: "add_atomically<float, false>", grid: !sms 1056, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 33, bits: !l2_bits 20, iterations: 16}}
  - {name: atom_float_one_word, kernel: "add_atomically<float, true>", grid: !sms 132, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 0, bits: 0, iterations: 1}}
  - {name: atom_float_one_line, kernel: "add_atomically<float, true>", grid: !sms 528, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 1, bits: 5, iterations: 4}}
  - {name: atom_float_spread, kernel: "add_atomically<float, true>", grid: !sms 1056, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 1, bits: !l2_bits 20, iterations: 64}}
  - {name: atom_float_same_word_spread, kernel: "add_atomically<float, true>", grid: !sms 1056, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 0, bits: !l2_bits 20, iterations: 8}}
  - {name: atom_float_scattered, kernel: "add_atomically<float, true>", grid: !sms 1056, block: 256,
     args: {table: *small, sink: *sink, lane_stride: 33, bits: !l2_bits 20, iterations: 16}}
  - {name: red_float_random_16, kernel: "add_at_random<float>", grid: 1024, block: 256,
     args: {table: *small, bits: 4}}
  - {name: red_float_random_256, kernel: "add_at_random<float>", grid: 1024, block: 256,
     args: {table: *small, bits: 8}}
  - {name: red_float_random_4096, kernel: "add_at_random<float>", grid: 8192, block: 256,
     args: {table: *small, bits: 12}}
  - {name: red_float_random_65536, kernel: "add_at_random<float>", grid: 8192, block: 256,
     args: {table: *small, bits: 16}}
  - {name: total_float_1_lanes, kernel: "add_to_total<float>", grid: 4096, block: 256,
     args: {sum: *small, lanes: 1}}
  - {name: total_float_32_lanes, kernel: "add_to_total<float>", grid: 256, block: 256,
     args: {sum: *small, lanes: 32}}
  - {name: shared_atomic_float_spread, kernel: "add_in_shared<float>", grid: !sms 528, block: 256,
     args: {sink: *sink, lane_stride: 1, warp_stride: 32, iterations: 512}}
  - {name: shared_atomic_float_one_line, kernel: "add_in_shared<float>", grid: !sms 528, block: 256,
     args: {sink: *sink, lane_stride: 1, warp_stride: 0, iterations: 256}}
  - {name: shared_atomic_float_one_bank, kernel: "add_in_shared<float>", grid: !sms 528, block: 256,
     args: {sink: *sink, lane_stride: 32, warp_stride: 1, iterations: 64}}
  - {name: shared_atomic_float_word_per_warp, kernel: "add_in_shared<float>", grid: !sms 528, block: 256,
     args: {sink: *sink, lane_stride: 0, warp_stride: 1, iterations: 16}}
  - {name: shared_atomic_float_one_word, kernel: "add_in_shared<float>", grid: !sms 528, block: 256,
     args: {sink: *sink, lane_stride: 0, warp_stride: 0, iterations: 8}}
  - {name: red_double_one_word, kernel: "add_atomically<double, false>", grid: !sms 132, block: 256,
     args: {table: &doubles {type: f64, count: 4194304, fill: zero}, sink: &double_sink {type: f64, count: 1}, lane_stride: 0, bits: 0, iterations: 1}}
  - {name: red_double_one_line, kernel: "add_atomically<double, false>", grid: !sms 528, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 1, bits: 4, iterations: 4}}
  - {name: red_double_8_lines, kernel: "add_atomically<double, false>", grid: !sms 528, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 1, bits: 7, iterations: 16}}
  - {name: red_double_64_lines, kernel: "add_atomically<double, false>", grid: !sms 528, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 1, bits: 10, iterations: 64}}
  - {name: red_double_spread, kernel: "add_atomically<double, false>", grid: !sms 1056, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 1, bits: !l2_bits 19, iterations: 64}}
  - {name: red_double_same_word_spread, kernel: "add_atomically<double, false>", grid: !sms 1056, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 0, bits: !l2_bits 19, iterations: 8}}
  - {name: red_double_scattered, kernel: "add_atomically<double, false>", grid: !sms 1056, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 33, bits: !l2_bits 19, iterations: 16}}
  - {name: atom_double_one_word, kernel: "add_atomically<double, true>", grid: !sms 132, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 0, bits: 0, iterations: 1}}
  - {name: atom_double_one_line, kernel: "add_atomically<double, true>", grid: !sms 528, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 1, bits: 4, iterations: 4}}
  - {name: atom_double_spread, kernel: "add_atomically<double, true>", grid: !sms 1056, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 1, bits: !l2_bits 19, iterations: 64}}
  - {name: atom_double_same_word_spread, kernel: "add_atomically<double, true>", grid: !sms 1056, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 0, bits: !l2_bits 19, iterations: 8}}
  - {name: atom_double_scattered, kernel: "add_atomically<double, true>", grid: !sms 1056, block: 256,
     args: {table: *doubles, sink: *double_sink, lane_stride: 33, bits: !l2_bits 19, iterations: 16}}

  # Barriers.
  - {name: barrier_64, kernel: barriers, grid: !sms 132, block: 64,
     args: {iterations: 2048}}
  - {name: barrier_256, kernel: barriers, grid: !sms 132, block: 256,
     args: {iterations: 2048}}
  - {name: barrier_1024, kernel: barriers, grid: !sms 132, block: 1024,
     args: {iterations: 2048}}
  - {name: barrier_256_full, kernel: barriers, grid: !sms 1056, block: 256,
     args: {iterations: 1024}}

  # Instruction rates with every SM busy, and latencies with one warp.
  - {name: rate_fp32, kernel: "compute<float, MultiplyAdd, 4>", grid: !sms 528, block: 256,
     args: {sink: *sink, operand: 3, iterations: 2048}}
  - {name: latency_fp32, kernel: "compute<float, MultiplyAdd, 1>", grid: 1, block: 32,
     args: {sink: *sink, operand: 3, iterations: 8192}}
  - {name: rate_fp64, kernel: "compute<double, MultiplyAdd, 4>", grid: !sms 528, block: 256,
     args: {sink: *double_sink, operand: 3, iterations: 1024}}
  - {name: latency_fp64, kernel: "compute<double, MultiplyAdd, 1>", grid: 1, block: 32,
     args: {sink: *double_sink, operand: 3, iterations: 4096}}
  - {name: rate_multiply, kernel: "compute<unsigned int, MultiplyAdd, 4>", grid: !sms 528, block: 256,
     args: {sink: *int_sink, operand: 3, iterations: 1024}}
  - {name: rate_logic, kernel: "compute<unsigned int, Logic, 4>", grid: !sms 528, block: 256,
     args: {sink: *int_sink, operand: 3, iterations: 512}}
  - {name: rate_special, kernel: "compute<float, Exponential, 4>", grid: !sms 528, block: 256,
     args: {sink: *sink, operand: 3, iterations: 256}}
  - {name: latency_special, kernel: "compute<float, Exponential, 1>", grid: 1, block: 32,
     args: {sink: *sink, operand: 3, iterations: 2048}}
  - {name: rate_convert, kernel: "compute<float, Convert, 4>", grid: !sms 528, block: 256,
     args: {sink: *sink, operand: 3, iterations: 128}}
  - {name: rate_shuffle, kernel: "compute<float, Shuffle, 4>", grid: !sms 528, block: 256,
     args: {sink: *sink, operand: 3, iterations: 512}}
  - {name: latency_shuffle, kernel: "compute<float, Shuffle, 1>", grid: 1, block: 32,
     args: {sink: *sink, operand: 3, iterations: 2048}}
  - {name: rate_fp32_divide, kernel: "compute<float, Divide, 4>", grid: !sms 528, block: 256,
     args: {sink: *sink, operand: 3, iterations: 128}}
  - {name: rate_fp64_divide, kernel: "compute<double, Divide, 4>", grid: !sms 528, block: 256,
     args: {sink: *double_sink, operand: 3, iterations: 64}}
  - {name: rate_int_divide, kernel: "compute<unsigned int, Divide, 4>", grid: !sms 528, block: 256,
     args: {sink: *int_sink, operand: 3, iterations: 64}}
  # The SM's own units.
  - {name: code_run_once, kernel: straight_code, grid: 1, block: 32, args: {sink: *sink, operand: 3}}
  - {name: latency_stored_register, kernel: overwrite_stored, grid: 1, block: 32, args: {iterations: 4096}}
  - {name: rate_fp32_mixed, kernel: mix_registers, grid: !sms 132, block: 1024,
     args: {sink: *sink, iterations: 256}}
  - {name: rate_tensor, kernel: multiply_matrices, grid: !sms 132, block: 512,
     args: {sink: *small, operand: 0, iterations: 512}}
  - {name: l1_store_among_loads, kernel: store_among_loads, grid: 1, block: 1024,
     args: {out: *small, iterations: 512}}
  - {name: multiply_from_shared, kernel: multiply_from_shared, grid: !sms 132, block: 1024,
     args: {sink: *sink, step: 0, iterations: 128}}
  - {name: compute_beside_loads, kernel: compute_beside_loads, grid: !sms 132, block: 1024,
     args: {in: *small, sink: *sink, step: 0, iterations: 128}}
  - {name: constant_hits, source: constant_probes.cu, kernel: read_constants, grid: 1, block: 256,
     args: {sink: *int_sink, lane_stride: 1, stride: 32, mask: 255, iterations: 256}}
  - {name: constant_misses, source: constant_probes.cu, kernel: read_constants, grid: !sms 132, block: 256,
     args: {sink: *int_sink, lane_stride: 16, stride: 4096, mask: 8191, iterations: 64}}
  - {name: latency_constant_miss, source: constant_probes.cu, kernel: chase_constants, grid: 1, block: 32,
     args: {sink: *int_sink, mask: 2047, hops: 2048}}
  # Stores and atomics on lines that are on their way from DRAM.
  - {name: write_beside_read, kernel: write_beside_read, grid: 16384, block: 256,
     args: {in: *large, sink: *sink, distance: 16}}
  - {name: red_int_from_dram, kernel: "add_atomically<int, false>", grid: 8192, block: 256,
     args: {table: *chain, sink: *int_sink, lane_stride: 1, bits: 24, iterations: 8}}
  # The depths of queues, from the sub-core to the crossbar.
  - {name: write_shifted_rows, kernel: write_shifted_rows, grid: [16, 32, 16], block: [16, 8],
     args: {out: *large}}
  - {name: burst_to_banks, kernel: "burst_then_compute<Conflicts>", grid: 1, block: 32,
     args: {data: *small, sink: *sink, multiply_adds: 256, rounds: 64}}
  - {name: burst_to_l1, kernel: "burst_then_compute<Lines>", grid: 1, block: 32,
     args: {data: *small, sink: *sink, multiply_adds: 512, rounds: 32}}
  - {name: burst_to_link, kernel: "burst_then_compute<Stores>", grid: 1, block: 32,
     args: {data: *small, sink: *sink, multiply_adds: 64, rounds: 256}}
  - {name: burst_before_shared, kernel: "burst_then_compute<StoresThenShared>", grid: 1, block: 32,
     args: {data: *small, sink: *sink, multiply_adds: 320, rounds: 64}}
  - {name: burst_to_slice, kernel: "burst_then_compute<Atomics>", grid: 1, block: 32,
     args: {data: *small, sink: *sink, multiply_adds: 384, rounds: 32}}
  - {name: lookups_of_one_sm, kernel: read_many_lines, grid: 1, block: 1024,
     args: {in: *large, sink: *sink, rounds: 64}}
  - {name: flight_of_one_sm, kernel: "sweep_read<float, 16>", grid: 1, block: 1024,
     args: {in: *large, sink: *sink, count: 65536, stride: 528, bits: 26}}
