format: 1
extends: cc12.0
name: GeForce RTX 5070
sms: 48 (documented, gpu-database)
clock: 2512 MHz (documented, gpu-database)
l2:
  size: 48 MiB (documented, gpu-database)
dram:
  type: GDDR7 (documented, gpu-database)
  capacity: 12 GiB (documented, gpu-database)
  bus_bits: 192 (documented, gpu-database)
  peak: 672 GB/s (documented, gpu-database)
