find_package(doctest REQUIRED)

warpcost_component(test_support FOLDERS support USES warpcost_sim doctest::doctest)
target_compile_definitions(warpcost_test_support PUBLIC
  WARPCOST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WARPCOST_BINARY_DIR="${PROJECT_BINARY_DIR}"
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(warpcost_test_support PUBLIC -O0)  # Tests compile longer than they run.

# One test program for each folder that has *_test.cpp files.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM tests REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
if(NOT TARGET warpcost_runtime OR NOT WARPCOST_NVCC)
  list(REMOVE_ITEM suites runtime)
endif()
foreach(suite IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}_tests ${sources})
  warpcost_configure(${suite}_tests)
  target_link_libraries(${suite}_tests PRIVATE warpcost_test_support
    $<TARGET_NAME_IF_EXISTS:warpcost_${suite}>)
  add_test(NAME ${suite} COMMAND ${suite}_tests)
endforeach()

add_subdirectory(gpu/mock)
if(TARGET runtime_tests)
  add_subdirectory(runtime/programs)
endif()
add_subdirectory(cli)
