format: 1
extends: cc8.6
name: GeForce RTX 3060
sms: 28 (documented, gpu-database)
clock: 1777 MHz (documented, gpu-database)
l2:
  size: 3 MiB (documented, gpu-database)
dram:
  type: GDDR6 (documented, gpu-database)
  capacity: 12 GiB (documented, gpu-database)
  bus_bits: 192 (documented, gpu-database)
  peak: 360 GB/s (documented, gpu-database)
validation:
  cases: 472
  mean_time_error: 0.265
  method: published kernels on this card and others
