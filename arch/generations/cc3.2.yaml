# The Jetson TK1: as cc 3.5, and L1 can be turned on.
format: 1
extends: cc3.5
stand_in: k40
cc: 3.2
l1:
  global_loads: opt_in (documented, opt-in)
