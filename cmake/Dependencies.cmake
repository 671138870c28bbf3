find_package(Boost REQUIRED COMPONENTS program_options)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

# yaml-cpp's target gained its namespace in 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(WARPCOST_YAML yaml-cpp::yaml-cpp)
else()
  set(WARPCOST_YAML yaml-cpp)
endif()

# For the stand-in CUDA runtime alone. The headers are those beside the nvcc that `run` would use.
find_program(WARPCOST_NVCC nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
set(toolkit "")
if(WARPCOST_NVCC)
  file(REAL_PATH ${WARPCOST_NVCC} toolkit)
  cmake_path(GET toolkit PARENT_PATH toolkit)
  cmake_path(GET toolkit PARENT_PATH toolkit)
endif()
find_path(WARPCOST_CUDA_HEADERS cuda_runtime_api.h HINTS ${toolkit}
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include targets/sbsa-linux/include)
if(WARPCOST_CUDA_HEADERS)
  file(STRINGS ${WARPCOST_CUDA_HEADERS}/cuda_runtime_api.h WARPCOST_CUDA_IS_KNOWN
    REGEX "define CUDART_VERSION +1[23][0-9][0-9][0-9]")
endif()
find_path(WARPCOST_ZSTD_HEADERS zstd.h)
find_library(WARPCOST_ZSTD zstd)
find_path(WARPCOST_LZ4_HEADERS lz4.h)
find_library(WARPCOST_LZ4 lz4)
