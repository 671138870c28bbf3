# The Jetson Xavier: as cc 7.0.
format: 1
extends: cc7.0
stand_in: v100
cc: 7.2
