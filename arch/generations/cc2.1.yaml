# Memory works as on cc 2.0.
format: 1
extends: cc2.0
stand_in: gtx480
cc: 2.1
