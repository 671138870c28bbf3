# All that is behind the public headers. As a shared library it hides its dependencies, so a program
# that uses it needs nothing else.
add_library(warpcost_api SHARED analysis/query.cpp)
add_library(warpcost::warpcost ALIAS warpcost_api)
warpcost_configure(warpcost_api)
foreach(layer analysis report run validate)
  if(TARGET warpcost_${layer})
    target_sources(warpcost_api PRIVATE $<TARGET_OBJECTS:warpcost_${layer}>)
    target_link_libraries(warpcost_api PRIVATE warpcost_${layer})
  endif()
endforeach()
set(exports ${PROJECT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: *8warpcost*; local: *; };\n")
target_link_options(warpcost_api PRIVATE LINKER:--version-script,${exports})
target_compile_definitions(warpcost_api PRIVATE WARPCOST_VERSION="${PROJECT_VERSION}")
set_target_properties(warpcost_api PROPERTIES
  OUTPUT_NAME warpcost EXPORT_NAME warpcost
  # A minor release may add members to the headers' structs.
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
