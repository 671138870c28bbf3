# Writes to OUTPUT a function that returns one hash of all FILES.
set(stamp "")
foreach(file IN LISTS FILES)
  file(SHA256 ${file} hash)
  string(SHA256 stamp "${stamp}${hash}")
endforeach()
file(WRITE ${OUTPUT}
  "namespace warpcost::scoreboard {\nconst char* engine_stamp() { return \"${stamp}\"; }\n}\n")
