format: 1
extends: cc8.6
name: RTX A6000
aliases: [A6000]
sms: 84 (documented, gpu-database)
clock: 1800 MHz (documented, gpu-database)
l2:
  size: 6 MiB (documented, gpu-database)
dram:
  type: GDDR6 (documented, gpu-database)
  capacity: 48 GiB (documented, gpu-database)
  bus_bits: 384 (documented, gpu-database)
  peak: 768 GB/s (documented, gpu-database)
validation:
  cases: 472
  mean_time_error: 0.265
  method: published kernels on this card and others
