# warpcost_embed(<target> <namespace>::<function> BASE <folder> FILES <file>...)
#
# Builds files into a library. The target's sources can then `#include "embedded/<function>.hpp"` and call
#
#     std::span<const EmbeddedFile> <namespace>::<function>();     // see base/embedded.hpp
#
# A file's name is its path relative to BASE. The text is regenerated whenever a file changes.
function(warpcost_embed target qualified_name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "BASE" "FILES")
  if(NOT qualified_name MATCHES "^(.+)::([A-Za-z0-9_]+)$")
    message(FATAL_ERROR "warpcost_embed: expected <namespace>::<function>, got '${qualified_name}'")
  endif()
  set(namespace ${CMAKE_MATCH_1})
  set(function ${CMAKE_MATCH_2})
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/embedded/${function})

  get_filename_component(base ${arg_BASE} ABSOLUTE)
  list(TRANSFORM arg_FILES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
  list(SORT arg_FILES)

  file(CONFIGURE OUTPUT ${stem}.hpp @ONLY CONTENT [[
#pragma once
#include "base/embedded.hpp"
namespace @namespace@ {
std::span<const ::warpcost::EmbeddedFile> @function@();
}
]])
  add_custom_command(
    OUTPUT ${stem}.cpp
    COMMAND ${CMAKE_COMMAND} -Dnamespace=${namespace} -Dfunction=${function} -Dbase=${base} "-Dfiles=${arg_FILES}"
            -Doutput=${stem}.cpp -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${arg_FILES} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding ${function}"
    VERBATIM)
  # As a part of the library alone, this step would wait for all that the library links, and its
  # other sources would wait for this step.
  add_custom_target(warpcost_embed_${function} DEPENDS ${stem}.cpp)
  add_dependencies(${target} warpcost_embed_${function})
  target_sources(${target} PRIVATE ${stem}.cpp)
  set_source_files_properties(${stem}.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# The build runs this same file as a script to write the source.
if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${base} ${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "        {\"${name}\", \"${escaped}\"sv},\n")
  endforeach()
  list(LENGTH files count)
  file(WRITE ${output} "#include \"embedded/${function}.hpp\"
#include <array>
std::span<const ::warpcost::EmbeddedFile> ${namespace}::${function}() {
    using namespace std::string_view_literals;
    static constexpr std::array<::warpcost::EmbeddedFile, ${count}> files{{
${entries}    }};
    return files;
}
")
endif()
