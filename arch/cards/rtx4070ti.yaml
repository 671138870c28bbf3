format: 1
extends: cc8.9
name: GeForce RTX 4070 Ti
sms: 60 (documented, gpu-database)
clock: 2610 MHz (documented, gpu-database)
l2:
  size: 48 MiB (documented, gpu-database)
dram:
  type: GDDR6X (documented, gpu-database)
  capacity: 12 GiB (documented, gpu-database)
  bus_bits: 192 (documented, gpu-database)
  peak: 504.2 GB/s (documented, gpu-database)
