# The Jetson Thor: the L1 of cc 10.0, with fewer threads on an SM.
format: 1
extends: cc10.0
stand_in: b200
cc: 11.0
limits:
  threads_per_sm: 1536 (documented, guide)
  blocks_per_sm: 24 (documented, occupancy)
