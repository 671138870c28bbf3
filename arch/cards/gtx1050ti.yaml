format: 1
extends: cc6.1
name: GeForce GTX 1050 Ti
sms: 6 (documented, gpu-database)
clock: 1392 MHz (documented, gpu-database)
l2:
  size: 1 MiB (documented, gpu-database)
dram:
  type: GDDR5 (documented, gpu-database)
  capacity: 4 GiB (documented, gpu-database)
  bus_bits: 128 (documented, gpu-database)
  peak: 112.1 GB/s (documented, gpu-database)
