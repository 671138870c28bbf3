format: 1
extends: cc8.9
name: GeForce RTX 4060 Ti
sms: 34 (documented, gpu-database)
clock: 2535 MHz (documented, gpu-database)
l2:
  size: 32 MiB (documented, gpu-database)
dram:
  type: GDDR6 (documented, gpu-database)
  capacity: 8 GiB (documented, gpu-database)
  bus_bits: 128 (documented, gpu-database)
  peak: 288 GB/s (documented, gpu-database)
