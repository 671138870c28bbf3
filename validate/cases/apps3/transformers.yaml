source: transformers.cu
cases:
  - name: groupnorm_silu
    kernel: groupnorm_silu
    grid: [256]
    block: [512]
    args:
      x: {type: f32, count: 10485760}
      gamma: {type: f32, count: 320}
      beta: {type: f32, count: 320}
      y: {type: f32, count: 10485760}
      channels: 10
      pixels: 4096
  - name: softmax_causal_half
    kernel: softmax_causal_half
    grid: [3072]
    block: [128]
    args:
      scores: {type: f16, count: 12582912}
      out: {type: f16, count: 12582912}
      length: 1024
      scale: 0.125
  - name: decode_weighted_values
    kernel: decode_weighted_values
    grid: [32, 8]
    block: [128]
    args:
      weights: {type: f32, count: 262144}
      values: {type: f16, count: 8388608}
      out: {type: f16, count: 32768}
      length: 1024
  - name: embedding_backward
    kernel: embedding_backward
    grid: [8192]
    block: [256]
    args:
      tokens: {type: i32, count: 8192, fill: random, below: 32000, seed: 1}
      gradients: {type: f32, count: 8388608}
      table: {type: f32, count: 32768000, fill: zero}
      width: 1024
  - name: embedding_backward_short
    kernel: embedding_backward
    grid: [128]
    block: [256]
    args:
      tokens: {type: i32, count: 128, fill: random, below: 32000, seed: 1}
      gradients: {type: f32, count: 131072}
      table: {type: f32, count: 32768000, fill: zero}
      width: 1024
  - name: gemv_int8_dp4a
    kernel: gemv_int8_dp4a
    grid: [8192]
    block: [128]
    args:
      weights: {type: i8, count: 67108864}
      x: {type: i8, count: 8192}
      scales: {type: f32, count: 8192}
      y: {type: f32, count: 8192}
      chunks: 512
  - name: adamw_mixed_precision
    kernel: adamw_mixed_precision
    grid: [16384]
    block: [512]
    args:
      master: {type: f32, count: 8388608}
      weights: {type: u16, count: 8388608}
      gradients: {type: u16, count: 8388608, fill: random, below: 16256, seed: 1}
      mean: {type: f32, count: 8388608}
      variance: {type: f32, count: 8388608}
      rate: 0.001
      decay: 0.01
  - name: adamw_mixed_precision_small
    kernel: adamw_mixed_precision
    grid: [288]
    block: [512]
    args:
      master: {type: f32, count: 147456}
      weights: {type: u16, count: 147456}
      gradients: {type: u16, count: 147456, fill: random, below: 16256, seed: 1}
      mean: {type: f32, count: 147456}
      variance: {type: f32, count: 147456}
      rate: 0.001
      decay: 0.01
  - name: attention_fused_tiles
    kernel: attention_fused_tiles
    grid: [4, 48]
    block: [64]
    args:
      q: {type: f32, count: 393216}
      k: {type: f32, count: 393216}
      v: {type: f32, count: 393216}
      out: {type: f32, count: 393216}
      length: 256
  - name: experts_combine
    kernel: experts_combine
    grid: [4096]
    block: [256]
    args:
      outputs: {type: f16, count: 16777216}
      rows: {type: i32, count: 8192, fill: random, below: 8192, seed: 1}
      gates: {type: f32, count: 8192}
      out: {type: f16, count: 8388608}
      pairs: 1024
  - name: wmma_attention_scores
    kernel: wmma_attention_scores
    grid: [16, 16, 16]
    block: [128]
    args:
      q: {type: f16, count: 1048576}
      k: {type: f16, count: 1048576}
      scores: {type: f32, count: 16777216}
      length: 1024
