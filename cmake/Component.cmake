# The language level, warnings and arithmetic that every target of ours is compiled with.
function(warpcost_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD ${WARPCOST_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  # The interpreter must round as the GPU does, so the compiler may not fuse its arithmetic.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
    -fno-semantic-interposition -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${WARPCOST_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    # False alarms inside std::string's operator+ (GCC bug 105329), and in the code that destroys
    # the strings of a nested aggregate if its initialiser throws.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized)
  endif()
  if(WARPCOST_SANITIZE)
    warpcost_sanitize(${target})
  else()
    # In a project that names no build type, the simulator would be too slow to use.
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
  endif()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()

# A static library of every .cpp file under FOLDERS (default: the current one). A unity build compiles
# each of FOLDERS as one unit, so file-local names must differ within it. A sub-folder that is listed
# after its parent is a unit of its own.
function(warpcost_component name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;USES" ${ARGN})
  if(NOT ARG_FOLDERS)
    set(ARG_FOLDERS ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  add_library(warpcost_${name} STATIC)
  warpcost_configure(warpcost_${name})
  set_target_properties(warpcost_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_link_libraries(warpcost_${name} PUBLIC ${ARG_USES})
  foreach(folder IN LISTS ARG_FOLDERS)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    cmake_path(GET folder FILENAME unit)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
    target_sources(warpcost_${name} PRIVATE ${sources})
  endforeach()
endfunction()

# Code in which no simulation spends its time: the whole target, or only its FOLDERS. Optimising it
# fully would nearly double its part of a release build, and gain nothing.
function(warpcost_cold_code target)
  cmake_parse_arguments(ARG "" "" "FOLDERS" ${ARGN})
  if(NOT ARG_FOLDERS)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    return()
  endif()
  list(TRANSFORM ARG_FOLDERS REPLACE ".+"
    "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_\\0_cxx.cxx")
  set_source_files_properties(${ARG_FOLDERS} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endfunction()
