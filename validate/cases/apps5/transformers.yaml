source: transformers.cu
cases:
  - name: layernorm_backward_inputs
    kernel: layernorm_backward_inputs
    grid: [2048]
    block: [128]
    args:
      dy: {type: f32, count: 6291456}
      x: {type: f32, count: 6291456}
      gamma: {type: f32, count: 768}
      means: {type: f32, count: 8192}
      scales: {type: f32, count: 8192}
      dx: {type: f32, count: 6291456}
      width: 768
  - name: gelu_backward_bf16
    kernel: gelu_backward_bf16
    grid: [6144]
    block: [256]
    args:
      x: {type: bf16, count: 12582912, fill: random, seed: 1}
      dy: {type: bf16, count: 12582912, fill: random, seed: 2}
      dx: {type: bf16, count: 12582912}
  - name: quantise_groups_fp8
    kernel: quantise_groups_fp8
    grid: [14336]
    block: [256]
    args:
      x: {type: f16, count: 14680064, fill: random, seed: 1}
      out: {type: u8, count: 14680064}
      scales: {type: f32, count: 114688}
      tokens: 2048
      groups: 56
  - name: route_top2_experts
    kernel: route_top2_experts
    grid: [64]
    block: [128]
    args:
      logits: {type: f32, count: 524288, fill: random, seed: 1}
      chosen: {type: i32, count: 16384}
      weights: {type: f32, count: 16384}
      loads: {type: i32, count: 64, fill: zero}
      experts: 64
  - name: attention_merge_splits
    kernel: attention_merge_splits
    grid: [512]
    block: [128]
    args:
      parts: {type: f32, count: 1048576}
      log_sums: {type: f32, count: 8192}
      out: {type: f16, count: 65536}
      splits: 16
  - name: linear_wmma_staged
    kernel: linear_wmma_staged
    grid: [48, 16]
    block: [128]
    args:
      x: {type: f16, count: 786432}
      w: {type: f16, count: 2359296}
      out: {type: f32, count: 3145728}
      n: 3072
      depth: 768
  - name: embedding_bag_mean
    kernel: embedding_bag_mean
    grid: [2048]
    block: [32, 8]
    args:
      table: {type: f32, count: 64000000}
      ids: {type: i64, count: 655360, fill: random, below: 500000, seed: 1}
      sizes: {type: i32, count: 16384, fill: random, below: 41, seed: 2}
      out: {type: f32, count: 2097152}
      capacity: 40
  - name: lion_with_average
    kernel: lion_with_average
    grid: [46875]
    block: [512]
    args:
      weights: {type: f32, count: 24000000}
      momenta: {type: f32, count: 24000000}
      averages: {type: f32, count: 24000000}
      gradients: {type: f32, count: 24000000}
      rate: 0.0001
      decay: 0.01
      n: 24000000
