format: 1
extends: cc9.0
name: H100 PCIe
sms: 114 (documented, gpu-database)
clock: 1755 MHz (documented, gpu-database)
l2:
  size: 50 MiB (documented, gpu-database)
dram:
  type: HBM2e (documented, gpu-database)
  capacity: 80 GiB (documented, gpu-database)
  bus_bits: 5120 (documented, gpu-database)
  peak: 2040 GB/s (documented, gpu-database)
