format: 1
extends: cc8.6
name: GeForce RTX 3070
sms: 46 (documented, gpu-database)
clock: 1725 MHz (documented, gpu-database)
l2:
  size: 4 MiB (documented, gpu-database)
dram:
  type: GDDR6 (documented, gpu-database)
  capacity: 8 GiB (documented, gpu-database)
  bus_bits: 256 (documented, gpu-database)
  peak: 448 GB/s (documented, gpu-database)
