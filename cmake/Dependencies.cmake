find_package(Eigen3 REQUIRED NO_MODULE)
find_library(WARPCOST_ELF elf REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_path(WARPCOST_XXHASH_HEADERS xxhash.h REQUIRED)
find_library(WARPCOST_XXHASH xxhash REQUIRED)
find_path(WARPCOST_ZSTD_HEADERS zstd.h REQUIRED)
find_library(WARPCOST_ZSTD zstd REQUIRED)
find_path(WARPCOST_LZ4_HEADERS lz4.h REQUIRED)
find_library(WARPCOST_LZ4 lz4 REQUIRED)

# yaml-cpp's target gained its namespace in 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(WARPCOST_YAML yaml-cpp::yaml-cpp)
else()
  set(WARPCOST_YAML yaml-cpp)
endif()

if(NOT WARPCOST_PROGRAM)
  return()
endif()
find_package(Boost REQUIRED COMPONENTS program_options)

# For the stand-in CUDA runtime alone. The headers are those beside the nvcc that `run` would use.
if(IS_ABSOLUTE "$ENV{WARPCOST_NVCC}" AND EXISTS "$ENV{WARPCOST_NVCC}")
  set(WARPCOST_NVCC $ENV{WARPCOST_NVCC} CACHE FILEPATH "NVIDIA's compiler")
endif()
find_program(WARPCOST_NVCC nvcc PATH_SUFFIXES bin
  PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda ${PROJECT_SOURCE_DIR}/.toolchain/nvidia/cu13)
set(toolkit "")
if(WARPCOST_NVCC)
  file(REAL_PATH ${WARPCOST_NVCC} toolkit)
  cmake_path(GET toolkit PARENT_PATH toolkit)
  cmake_path(GET toolkit PARENT_PATH toolkit)
endif()
find_path(WARPCOST_CUDA_HEADERS cuda_runtime_api.h HINTS ${toolkit} PATHS ENV CUDA_HOME /usr/local/cuda
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include targets/sbsa-linux/include)
if(WARPCOST_CUDA_HEADERS)
  file(STRINGS ${WARPCOST_CUDA_HEADERS}/cuda_runtime_api.h WARPCOST_CUDA_IS_KNOWN
    REGEX "define CUDART_VERSION +1[23][0-9][0-9][0-9]")
endif()
