source: transformers.cu
cases:
  - name: rmsnorm_half2
    kernel: rmsnorm_half2
    grid: [4096]
    block: [256]
    args:
      x: {type: f16, count: 16777216}
      weight: {type: f16, count: 4096}
      y: {type: f16, count: 16777216}
      pairs: 2048
  - name: softmax_in_registers
    kernel: softmax_in_registers
    grid: [6144]
    block: [128]
    args:
      scores: {type: f32, count: 12582912}
      probabilities: {type: f32, count: 12582912}
  - name: softmax_in_registers_short
    kernel: softmax_in_registers
    grid: [96]
    block: [128]
    args:
      scores: {type: f32, count: 196608}
      probabilities: {type: f32, count: 196608}
  - name: rope_interleaved
    kernel: rope_interleaved
    grid: [2048, 32]
    block: [64]
    args:
      q: {type: f32, count: 8388608}
      heads: 32
      head_size: 128
  - name: embed_tokens
    kernel: embed_tokens
    grid: [12288]
    block: [256]
    args:
      tokens: {type: i32, count: 16384, fill: random, below: 50257, seed: 1}
      words: {type: f32, count: 38597376}
      positions: {type: f32, count: 786432}
      out: {type: f32, count: 12582912}
      quads: 192
      context: 1024
  - name: gemv_int4
    kernel: gemv_int4
    grid: [1376]
    block: [256]
    args:
      weights: {type: u32, count: 5636096}
      scales: {type: f16, count: 352256}
      x: {type: f16, count: 4096}
      y: {type: f16, count: 11008}
      words: 512
  - name: sgemm_4x4
    kernel: sgemm_4x4
    grid: [16, 16]
    block: [256]
    args:
      a: {type: f32, count: 524288}
      b: {type: f32, count: 524288}
      c: {type: f32, count: 1048576}
      n: 1024
      depth: 512
  - name: swiglu_bf16
    kernel: swiglu_bf16
    grid: [1024]
    block: [1024]
    args:
      in: {type: u16, count: 22544384, fill: random, below: 16256, seed: 1}
      out: {type: u16, count: 11272192}
      width: 11008
  - name: swiglu_bf16_decode
    kernel: swiglu_bf16
    grid: [8]
    block: [1024]
    args:
      in: {type: u16, count: 176128, fill: random, below: 16256, seed: 1}
      out: {type: u16, count: 88064}
      width: 11008
  - name: decode_scores_naive
    kernel: decode_scores_naive
    grid: [16, 32]
    block: [256]
    args:
      q: {type: f32, count: 4096}
      keys: {type: f32, count: 16777216}
      scores: {type: f32, count: 131072}
      head_size: 128
      length: 4096
  - name: wmma_gemm_direct
    kernel: wmma_gemm_direct
    grid: [16, 16]
    block: [128, 4]
    args:
      a: {type: f16, count: 1048576}
      b: {type: f16, count: 1048576}
      c: {type: f32, count: 1048576}
      n: 1024
      depth: 1024
