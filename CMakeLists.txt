cmake_minimum_required(VERSION 3.22)
project(warpcost VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "What each memory access of a CUDA kernel costs, without a GPU")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(WARPCOST_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WARPCOST_WERROR "Treat compiler warnings as errors" OFF)
option(WARPCOST_UNITY "Compile the files of a folder together, which is several times quicker" ON)
set(WARPCOST_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

include(cmake/Dependencies.cmake)
include(cmake/Component.cmake)
include(cmake/Embed.cmake)

# In the order of the pipeline: each uses only those before it.
add_subdirectory(base)
add_subdirectory(arch)
add_subdirectory(sim)
add_subdirectory(gpu)
add_subdirectory(validate)
add_subdirectory(cli)

if(WARPCOST_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(tools)
endif()
