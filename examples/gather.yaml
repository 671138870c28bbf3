source: gather.cu
cases:
  - name: sorted
    kernel: look_up
    grid: 16384
    block: 256
    args:
      table: {type: f32, count: 4194304}
      keys: {type: i32, count: 4194304, fill: iota}
      found: {type: f32, count: 4194304}
  - name: random_1mb
    kernel: look_up
    grid: 16384
    block: 256
    args:
      table: {type: f32, count: 262144}
      keys: {type: i32, count: 4194304, fill: random, below: 262144}
      found: {type: f32, count: 4194304}
  - name: random_256mb
    kernel: look_up
    grid: 16384
    block: 256
    args:
      table: {type: f32, count: 67108864}
      keys: {type: i32, count: 4194304, fill: random, below: 67108864}
      found: {type: f32, count: 4194304}
