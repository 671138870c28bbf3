cmake_minimum_required(VERSION 3.22)
project(warpcost VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "What each memory access of a CUDA kernel costs, without a GPU")

option(WARPCOST_PROGRAM "Build the warpcost program, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(WARPCOST_TESTS "Build the tests and benchmarks, and the program" ${WARPCOST_PROGRAM})
option(WARPCOST_WERROR "Treat compiler warnings as errors" OFF)
option(WARPCOST_UNITY "Compile the files of a folder together, which is several times quicker" ON)

include(cmake/Sanitizers.cmake)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES
   AND NOT WARPCOST_SANITIZE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(WARPCOST_TESTS)
  set(WARPCOST_PROGRAM ON)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Component.cmake)
include(cmake/Embed.cmake)

# In the order of the pipeline: each uses only those before it.
add_subdirectory(base)
add_subdirectory(arch)
add_subdirectory(sim)
add_subdirectory(frontend)
add_subdirectory(analysis)
add_subdirectory(report)
if(WARPCOST_PROGRAM)
  add_subdirectory(runtime)
  add_subdirectory(gpu)
  add_subdirectory(validate)
  add_subdirectory(cli)
endif()
include(cmake/Library.cmake)

if(WARPCOST_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(fuzz)
  add_subdirectory(bench)
  add_subdirectory(tools)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  if(NOT EXISTS ${PROJECT_BINARY_DIR}/.gitignore)  # Whatever the build folder is called.
    file(WRITE ${PROJECT_BINARY_DIR}/.gitignore "*\n")
  endif()
endif()
