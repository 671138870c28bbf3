source: transformers.cu
cases:
  - name: layernorm_backward_weights
    kernel: layernorm_backward_weights
    grid: [32]
    block: [32, 16]
    args:
      dy: {type: f32, count: 4194304}
      x: {type: f32, count: 4194304}
      means: {type: f32, count: 4096}
      scales: {type: f32, count: 4096}
      dgamma: {type: f32, count: 1024}
      dbeta: {type: f32, count: 1024}
      rows: 4096
      width: 1024
  - name: residual_rmsnorm_bf16
    kernel: residual_rmsnorm_bf16
    grid: [4096]
    block: [512]
    args:
      x: {type: u16, count: 16777216, fill: random, below: 16256, seed: 1}
      residual: {type: u16, count: 16777216, fill: random, below: 16256, seed: 2}
      weight: {type: u16, count: 4096, fill: random, below: 16256, seed: 3}
  - name: residual_rmsnorm_bf16_decode
    kernel: residual_rmsnorm_bf16
    grid: [16]
    block: [512]
    args:
      x: {type: u16, count: 65536, fill: random, below: 16256, seed: 1}
      residual: {type: u16, count: 65536, fill: random, below: 16256, seed: 2}
      weight: {type: u16, count: 4096, fill: random, below: 16256, seed: 3}
  - name: rope_halves_cached
    kernel: rope_halves_cached
    grid: [4096]
    block: [512]
    args:
      positions: {type: i64, count: 4096, fill: random, below: 8192, seed: 1}
      angles: {type: f16, count: 1048576}
      q: {type: f16, count: 16777216}
      heads: 32
  - name: rope_halves_cached_decode
    kernel: rope_halves_cached
    grid: [32]
    block: [512]
    args:
      positions: {type: i64, count: 32, fill: random, below: 8192, seed: 1}
      angles: {type: f16, count: 1048576}
      q: {type: f16, count: 131072}
      heads: 32
  - name: paged_attention_scores
    kernel: paged_attention_scores
    grid: [8, 48]
    block: [256]
    args:
      q: {type: f16, count: 49152}
      cache: {type: f16, count: 67108864}
      pages: {type: i32, count: 3072, fill: random, below: 4096, seed: 1}
      lengths: {type: i32, count: 48, fill: random, below: 1025, seed: 2}
      scores: {type: f32, count: 393216}
      capacity: 1024
  - name: gemv_bf16_split_inputs
    kernel: gemv_bf16_split_inputs
    grid: [16, 32]
    block: [256]
    args:
      weights: {type: u16, count: 33554432, fill: random, below: 16256, seed: 1}
      x: {type: u16, count: 4096, fill: random, below: 16256, seed: 2}
      y: {type: f32, count: 8192, fill: zero}
      pairs: 4096
  - name: sgemm_8x8
    kernel: sgemm_8x8
    grid: [16, 16]
    block: [256]
    args:
      a: {type: f32, count: 524288}
      b: {type: f32, count: 524288}
      c: {type: f32, count: 4194304}
      n: 2048
      depth: 256
  - name: dropout_with_mask
    kernel: dropout_with_mask
    grid: [1320]
    block: [256]
    args:
      in: {type: f32, count: 12582912}
      out: {type: f32, count: 12582912}
      mask: {type: u8, count: 12582912}
      rate: 0.1
      n: 12582912
  - name: argmax_logits
    kernel: argmax_logits
    grid: [32]
    block: [1024]
    args:
      logits: {type: f32, count: 4104192, fill: random, seed: 1}
      tokens: {type: i32, count: 32}
      vocabulary: 128256
  - name: dequantise_codebook
    kernel: dequantise_codebook
    grid: [32768]
    block: [256]
    args:
      codes: {type: u8, count: 8388608, fill: random, below: 256, seed: 1}
      scales: {type: f32, count: 262144}
      out: {type: f16, count: 16777216}
