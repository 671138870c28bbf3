# As cc 8.6, with an L2 many times as large.
format: 1
extends: cc8.6
aliases: [ada, ada lovelace, lovelace]
stand_in: rtx4090
generation: Ada
cc: 8.9
limits:
  blocks_per_sm: 24 (documented, occupancy)
