format: 1
extends: cc8.6
name: GeForce RTX 3050
sms: 20 (documented, gpu-database)
clock: 1777 MHz (documented, gpu-database)
l2:
  size: 2 MiB (documented, gpu-database)
dram:
  type: GDDR6 (documented, gpu-database)
  capacity: 8 GiB (documented, gpu-database)
  bus_bits: 128 (documented, gpu-database)
  peak: 224 GB/s (documented, gpu-database)
