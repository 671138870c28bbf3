source: particles.cu
cases:
  - name: boris_push_aos
    kernel: boris_push_aos
    grid: [8192]
    block: [128]
    args:
      particles: {type: f64, count: 8388608}
      field: 0.1
      dt: 0.01
  - name: components_propagate
    kernel: components_propagate
    grid: [16384]
    block: [256]
    args:
      starts: {type: i32, count: 131072, fill: iota, step: 64}
      degrees: {type: i32, count: 131072, fill: random, below: 65, seed: 1}
      edges: {type: i32, count: 8388608, fill: random, below: 131072, seed: 2}
      labels: {type: i32, count: 131072, fill: iota}
      next: {type: i32, count: 131072}
  - name: random_walks
    kernel: random_walks
    grid: [512]
    block: [128]
    args:
      edges: {type: i32, count: 8388608, fill: random, below: 524288, seed: 1}
      walks: {type: i32, count: 2621440}
      steps: 40
  - name: cross_section_lookup
    kernel: cross_section_lookup
    grid: [1024]
    block: [256]
    args:
      energies: {type: f32, count: 262144, fill: random, seed: 1}
      tables: {type: f64, count: 393240}
      densities: {type: f64, count: 12}
      out: {type: f64, count: 524288}
      nuclides: 12
      intervals: 16384
  - name: pair_distance_histogram
    kernel: pair_distance_histogram
    grid: [16, 16]
    block: [256]
    args:
      x: {type: f32, count: 4096, fill: random, seed: 1}
      y: {type: f32, count: 4096, fill: random, seed: 2}
      z: {type: f32, count: 4096, fill: random, seed: 3}
      histogram: {type: u32, count: 128, fill: zero}
