add_dependencies(cli_tests warpcost mock_driver mock_cupti)

# Debian's packages of Python modules are for the system's own interpreter.
find_program(WARPCOST_PYTHON python3 HINTS /usr/bin)

# A test that lacks a tool says so, and is reported as skipped.
function(warpcost_script_test name)
  add_test(NAME ${name} COMMAND ${WARPCOST_PYTHON} ${ARGN} $<TARGET_FILE:warpcost>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  if(NOT WARPCOST_PYTHON)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

warpcost_script_test(documented_commands
  ${PROJECT_SOURCE_DIR}/scripts/documented_commands.py --warpcost)
warpcost_script_test(pages ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py)
warpcost_script_test(schemas ${CMAKE_CURRENT_SOURCE_DIR}/schemas_test.py)
