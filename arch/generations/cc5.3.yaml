# The Jetson TX1 and Nano: as cc 5.2, with less shared memory.
format: 1
extends: cc5.2
stand_in: gtx750ti
cc: 5.3
limits:
  shared_per_sm: 64 KiB (documented, guide)
