format: 1
extends: cc7.5
name: GeForce GTX 1660
sms: 22 (documented, gpu-database)
clock: 1785 MHz (documented, gpu-database)
l2:
  size: 1536 KiB (documented, gpu-database)
dram:
  type: GDDR5 (documented, gpu-database)
  capacity: 6 GiB (documented, gpu-database)
  bus_bits: 192 (documented, gpu-database)
  peak: 192.1 GB/s (documented, gpu-database)
