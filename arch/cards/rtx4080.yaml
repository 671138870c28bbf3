format: 1
extends: cc8.9
name: GeForce RTX 4080
sms: 76 (documented, gpu-database)
clock: 2505 MHz (documented, gpu-database)
l2:
  size: 64 MiB (documented, gpu-database)
dram:
  type: GDDR6X (documented, gpu-database)
  capacity: 16 GiB (documented, gpu-database)
  bus_bits: 256 (documented, gpu-database)
  peak: 716.8 GB/s (documented, gpu-database)
