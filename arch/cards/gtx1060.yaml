format: 1
extends: cc6.1
name: GeForce GTX 1060
aliases: [GTX 1060 6GB]
sms: 10 (documented, gpu-database)
clock: 1709 MHz (documented, gpu-database)
l2:
  size: 1536 KiB (documented, gpu-database)
dram:
  type: GDDR5 (documented, gpu-database)
  capacity: 6 GiB (documented, gpu-database)
  bus_bits: 192 (documented, gpu-database)
  peak: 192.2 GB/s (documented, gpu-database)
