source: transformers.cu
cases:
  - name: layernorm_three_passes
    kernel: layernorm_three_passes
    grid: [2048]
    block: [256]
    args:
      x: {type: f32, count: 12582912}
      gamma: {type: f32, count: 768}
      beta: {type: f32, count: 768}
      y: {type: f32, count: 12582912}
      width: 768
  - name: layernorm_three_passes_short
    kernel: layernorm_three_passes
    grid: [32]
    block: [256]
    args:
      x: {type: f32, count: 196608}
      gamma: {type: f32, count: 768}
      beta: {type: f32, count: 768}
      y: {type: f32, count: 196608}
      width: 768
  - name: softmax_online
    kernel: softmax_online
    grid: [256]
    block: [1024]
    args:
      logits: {type: f32, count: 12865792}
      out: {type: f32, count: 12865792}
      width: 50257
  - name: kv_cache_append_paged
    kernel: kv_cache_append_paged
    grid: [2048]
    block: [512]
    args:
      keys: {type: f16, count: 2097152}
      values: {type: f16, count: 2097152}
      slots: {type: i64, count: 2048, fill: random, below: 32768, seed: 1}
      key_cache: {type: f16, count: 33554432}
      value_cache: {type: f16, count: 33554432}
      width: 1024
  - name: gemv_half_vectorised
    kernel: gemv_half_vectorised
    grid: [3584]
    block: [128]
    args:
      weights: {type: f16, count: 58720256}
      x: {type: f16, count: 4096}
      y: {type: f16, count: 14336}
      chunks: 512
  - name: gemv_half_vectorised_small
    kernel: gemv_half_vectorised
    grid: [256]
    block: [128]
    args:
      weights: {type: f16, count: 1048576}
      x: {type: f16, count: 1024}
      y: {type: f16, count: 1024}
      chunks: 128
  - name: sgemm_async_stages
    kernel: sgemm_async_stages
    grid: [16, 16]
    block: [256]
    args:
      a: {type: f32, count: 786432}
      b: {type: f32, count: 786432}
      c: {type: f32, count: 1048576}
      n: 1024
      depth: 768
  - name: bias_gelu
    kernel: bias_gelu
    grid: [24576]
    block: [512]
    args:
      in: {type: f32, count: 12582912}
      bias: {type: f32, count: 3072}
      out: {type: f32, count: 12582912}
      width: 3072
  - name: split_heads
    kernel: split_heads
    grid: [24576]
    block: [256]
    args:
      qkv: {type: f16, count: 18874368}
      q: {type: f16, count: 6291456}
      k: {type: f16, count: 6291456}
      v: {type: f16, count: 6291456}
      tokens: 8192
      heads: 12
  - name: cross_entropy_naive
    kernel: cross_entropy_naive
    grid: [32]
    block: [256]
    args:
      logits: {type: f32, count: 8192000}
      labels: {type: i32, count: 8192, fill: random, below: 1000, seed: 1}
      losses: {type: f32, count: 8192}
      classes: 1000
  - name: quantise_rows_int8
    kernel: quantise_rows_int8
    grid: [4096]
    block: [256]
    args:
      x: {type: f32, count: 16777216}
      q: {type: i8, count: 16777216}
      scales: {type: f32, count: 4096}
      quads: 1024
