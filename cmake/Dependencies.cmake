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
