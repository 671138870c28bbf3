format: 1
extends: cc2.0
name: Tesla C2050
sms: 14 (documented, gpu-database)
clock: 1150 MHz (documented, gpu-database)
l2:
  size: 768 KiB (documented, gpu-database)
dram:
  type: GDDR5 (documented, gpu-database)
  capacity: 3 GiB (documented, gpu-database)
  bus_bits: 384 (documented, gpu-database)
  peak: 144 GB/s (documented, gpu-database)
