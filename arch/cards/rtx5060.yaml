format: 1
extends: cc12.0
name: GeForce RTX 5060
sms: 30 (documented, gpu-database)
clock: 2497 MHz (documented, gpu-database)
l2:
  size: 32 MiB (documented, gpu-database)
dram:
  type: GDDR7 (documented, gpu-database)
  capacity: 8 GiB (documented, gpu-database)
  bus_bits: 128 (documented, gpu-database)
  peak: 448 GB/s (documented, gpu-database)
