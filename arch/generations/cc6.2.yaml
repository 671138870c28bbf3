# The Jetson TX2: as cc 6.1, with less shared memory.
format: 1
extends: cc6.1
stand_in: gtx1080
cc: 6.2
limits:
  shared_per_sm: 64 KiB (documented, guide)
