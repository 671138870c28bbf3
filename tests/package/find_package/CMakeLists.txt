cmake_minimum_required(VERSION 3.22)
project(example CXX)

find_package(warpcost 0.1 REQUIRED)

add_executable(example ../example.cpp)
target_link_libraries(example PRIVATE warpcost::warpcost)

add_executable(session_example ../session_example.cpp)
target_compile_features(session_example PRIVATE cxx_std_20)
target_link_libraries(session_example PRIVATE warpcost::warpcost)
