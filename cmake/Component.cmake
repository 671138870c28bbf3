# The language level, warnings and arithmetic that every target of ours is compiled with.
function(warpcost_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # The interpreter must round as the GPU does, so the compiler may not fuse its arithmetic.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
    -fno-semantic-interposition -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${WARPCOST_WERROR}>:-Werror>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
endfunction()

# A static library of every .cpp file under FOLDERS (default: the current one).
function(warpcost_component name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;USES" ${ARGN})
  if(NOT ARG_FOLDERS)
    set(ARG_FOLDERS ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  list(TRANSFORM ARG_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(warpcost_${name} STATIC ${sources})
  warpcost_configure(warpcost_${name})
  target_link_libraries(warpcost_${name} PUBLIC ${ARG_USES})
endfunction()
