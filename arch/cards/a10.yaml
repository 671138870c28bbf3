format: 1
extends: cc8.6
name: A10
sms: 72 (documented, gpu-database)
clock: 1695 MHz (documented, gpu-database)
l2:
  size: 6 MiB (documented, gpu-database)
dram:
  type: GDDR6 (documented, gpu-database)
  capacity: 24 GiB (documented, gpu-database)
  bus_bits: 384 (documented, gpu-database)
  peak: 600.2 GB/s (documented, gpu-database)
