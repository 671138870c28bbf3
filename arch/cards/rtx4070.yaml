format: 1
extends: cc8.9
name: GeForce RTX 4070
sms: 46 (documented, gpu-database)
clock: 2475 MHz (documented, gpu-database)
l2:
  size: 36 MiB (documented, gpu-database)
dram:
  type: GDDR6X (documented, gpu-database)
  capacity: 12 GiB (documented, gpu-database)
  bus_bits: 192 (documented, gpu-database)
  peak: 504.2 GB/s (documented, gpu-database)
