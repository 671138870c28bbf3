format: 1
extends: cc1.0
name: Tesla C870
sms: 16 (documented, gpu-database)
clock: 1350 MHz (documented, gpu-database)
dram:
  type: GDDR3 (documented, gpu-database)
  capacity: 1536 MiB (documented, gpu-database)
  bus_bits: 384 (documented, gpu-database)
  peak: 76.8 GB/s (documented, gpu-database)
  plain_partitions: 6 (documented, envytools)
