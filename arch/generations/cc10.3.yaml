# The B300: as cc 10.0.
format: 1
extends: cc10.0
stand_in: b200
cc: 10.3
