# Every build compiles the targets, so that they keep up with the code that they call.
warpcost_component(fuzz FOLDERS targets USES warpcost_validate)

if(WARPCOST_FUZZ)
  add_executable(warpcost-fuzz main.cpp)
  warpcost_configure(warpcost-fuzz)
  target_link_libraries(warpcost-fuzz PRIVATE warpcost_fuzz -fsanitize=fuzzer)
  set_target_properties(warpcost-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
