# L1 caches global loads by default, and local data again.
format: 1
extends: cc5.0
stand_in: p100
generation: Pascal
cc: 6.0
sms_per_cluster: 2 (assumed, as in the chip's block diagram)
limits:
  register_partitions: 2 (documented, occupancy)
l1:
  global_loads: by_default (documented, pascal-tuning)
  caches_local: true (documented, pascal-tuning)
