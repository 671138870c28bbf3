format: 1
extends: cc5.0
name: GeForce GTX 750 Ti
sms: 5 (documented, gpu-database)
clock: 1085 MHz (documented, gpu-database)
l2:
  size: 2 MiB (documented, gpu-database)
dram:
  type: GDDR5 (documented, gpu-database)
  capacity: 2 GiB (documented, gpu-database)
  bus_bits: 128 (documented, gpu-database)
  peak: 86.4 GB/s (documented, gpu-database)
