format: 1
extends: cc8.9
name: L4
# From its 7424 cores; the database's own count of SMs is that of the whole chip.
sms: 58 (documented, gpu-database)
clock: 2040 MHz (documented, gpu-database)
l2:
  size: 48 MiB (documented, gpu-database)
dram:
  type: GDDR6 (documented, gpu-database)
  capacity: 24 GiB (documented, gpu-database)
  bus_bits: 192 (documented, gpu-database)
  peak: 300.1 GB/s (documented, gpu-database)
