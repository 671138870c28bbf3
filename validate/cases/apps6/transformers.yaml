source: transformers.cu
cases:
  - name: softmax_backward_half
    kernel: softmax_backward_half
    grid: [16384]
    block: [128]
    args:
      y: {type: f16, count: 16777216}
      dy: {type: f16, count: 16777216}
      dx: {type: f16, count: 16777216}
      scale: 0.125
  - name: qk_norm_heads
    kernel: qk_norm_heads
    grid: [5, 256]
    block: [32, 8]
    args:
      qkv: {type: bf16, count: 1572864, fill: random, seed: 1}
      weights: {type: bf16, count: 256, fill: random, seed: 2}
      query_heads: 32
      all_heads: 48
  - name: repeat_key_heads
    kernel: repeat_key_heads
    grid: [16384]
    block: [256]
    args:
      in: {type: f16, count: 1048576}
      out: {type: f16, count: 4194304}
      tokens: 1024
      key_heads: 8
      group: 4
      width: 128
  - name: lora_shrink
    kernel: lora_shrink
    grid: [16, 64]
    block: [128]
    args:
      x: {type: f16, count: 262144}
      adapters: {type: f16, count: 2621440}
      choices: {type: i32, count: 64, fill: random, below: 40, seed: 1}
      out: {type: f32, count: 1024}
      vectors: 512
  - name: gemm_int8_tiles
    kernel: gemm_int8_tiles
    grid: [32, 8]
    block: [16, 16]
    args:
      a: {type: i32, count: 131072, fill: random, below: 2147483648, seed: 1}
      b: {type: i32, count: 524288, fill: random, below: 2147483648, seed: 2}
      row_scales: {type: f32, count: 512}
      column_scales: {type: f32, count: 2048}
      out: {type: f16, count: 1048576}
      n: 2048
      words: 256
  - name: adafactor_apply
    kernel: adafactor_apply
    grid: [4, 11008]
    block: [256]
    args:
      weights: {type: f32, count: 45088768}
      gradients: {type: f32, count: 45088768}
      row_moments: {type: f32, count: 11008}
      column_moments: {type: f32, count: 4096}
      rate: 0.001
  - name: selective_scan
    kernel: selective_scan
    grid: [12, 8]
    block: [128]
    args:
      x: {type: f32, count: 3145728}
      steps: {type: f32, count: 3145728}
      decays: {type: f32, count: 24576}
      b: {type: f32, count: 32768}
      c: {type: f32, count: 32768}
      y: {type: f32, count: 3145728}
      length: 256
  - name: distillation_loss
    kernel: distillation_loss
    grid: [256]
    block: [1024]
    args:
      student: {type: bf16, count: 12865792, fill: random, seed: 1}
      teacher: {type: bf16, count: 12865792, fill: random, seed: 2}
      losses: {type: f32, count: 256}
      vocabulary: 50257
