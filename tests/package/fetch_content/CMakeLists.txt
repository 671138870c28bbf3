cmake_minimum_required(VERSION 3.22)
project(example CXX)

include(FetchContent)
FetchContent_Declare(warpcost GIT_REPOSITORY ${WARPCOST_URL} GIT_TAG main)
FetchContent_MakeAvailable(warpcost)

add_executable(example ../example.cpp)
target_link_libraries(example PRIVATE warpcost::warpcost)
