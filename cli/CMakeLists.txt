# Each folder uses only those before it.
warpcost_component(cli FOLDERS streams options commands
  USES warpcost_validate warpcost_run Boost::program_options)
warpcost_cold_code(warpcost_cli)
target_compile_definitions(warpcost_cli PUBLIC WARPCOST_VERSION="${PROJECT_VERSION}")

add_executable(warpcost main.cpp application.cpp help.cpp)
warpcost_configure(warpcost)
warpcost_cold_code(warpcost)
target_link_libraries(warpcost PRIVATE warpcost_cli)
if(TARGET warpcost_stand_ins)
  add_dependencies(warpcost warpcost_stand_ins)
endif()
set_target_properties(warpcost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
