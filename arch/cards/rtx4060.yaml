format: 1
extends: cc8.9
name: GeForce RTX 4060
sms: 24 (documented, gpu-database)
clock: 2460 MHz (documented, gpu-database)
l2:
  size: 24 MiB (documented, gpu-database)
dram:
  type: GDDR6 (documented, gpu-database)
  capacity: 8 GiB (documented, gpu-database)
  bus_bits: 128 (documented, gpu-database)
  peak: 272 GB/s (documented, gpu-database)
