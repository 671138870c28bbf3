format: 1
name: launch_0
source: launch.ptx
kernel: _Z6gatherPfPKfPKi
grid: [1]
block: [32]
shared: 0
registers: 12
buffers:
  out: {type: f32, file: launch.0.npy}
  in: {type: f32, file: launch.1.npy}
  index: {type: i32, file: launch.2.npy}
args:
  0: {buffer: out}
  1: {buffer: in}
  2: {buffer: index}
