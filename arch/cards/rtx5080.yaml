format: 1
extends: cc12.0
name: GeForce RTX 5080
sms: 84 (documented, gpu-database)
clock: 2617 MHz (documented, gpu-database)
l2:
  size: 64 MiB (documented, gpu-database)
dram:
  type: GDDR7 (documented, gpu-database)
  capacity: 16 GiB (documented, gpu-database)
  bus_bits: 256 (documented, gpu-database)
  peak: 960 GB/s (documented, gpu-database)
