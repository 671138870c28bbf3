# The model behind the public header. As a shared library it hides its other symbols and its
# dependencies, so a program that uses it needs nothing else.
add_library(warpcost_api SHARED warpcost.cpp)
add_library(warpcost::warpcost ALIAS warpcost_api)
warpcost_configure(warpcost_api)
target_link_libraries(warpcost_api PRIVATE warpcost_report)
target_link_options(warpcost_api PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(warpcost_api PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(warpcost_api PRIVATE WARPCOST_VERSION="${PROJECT_VERSION}")
set_target_properties(warpcost_api PROPERTIES
  OUTPUT_NAME warpcost EXPORT_NAME warpcost
  # A minor release may add members to the header's structs.
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
