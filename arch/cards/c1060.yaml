format: 1
extends: cc1.3
name: Tesla C1060
sms: 30 (documented, gpu-database)
clock: 1296 MHz (documented, gpu-database)
dram:
  type: GDDR3 (documented, gpu-database)
  capacity: 4 GiB (documented, gpu-database)
  bus_bits: 512 (documented, gpu-database)
  peak: 102.4 GB/s (documented, gpu-database)
  plain_partitions: 8 (documented, envytools)
