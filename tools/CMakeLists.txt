# Programs that rewrite files of this source tree.
function(warpcost_tool name source library)
  add_executable(${name} ${source})
  warpcost_configure(${name})
  target_link_libraries(${name} PRIVATE ${library})
  target_compile_definitions(${name} PRIVATE WARPCOST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

warpcost_tool(warpcost-fit fit_card.cpp warpcost_validate)
warpcost_tool(warpcost-accuracy accuracy.cpp warpcost_cli)
