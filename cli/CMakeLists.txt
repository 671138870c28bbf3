warpcost_component(cli FOLDERS commands render USES warpcost_validate warpcost_run Boost::program_options)
warpcost_cold_code(warpcost_cli)
target_compile_definitions(warpcost_cli PRIVATE WARPCOST_VERSION="${PROJECT_VERSION}")
warpcost_embed(warpcost_cli warpcost::cli::style_sheets BASE render/assets
  FILES render/assets/page.css render/assets/picture.css)

file(GLOB framework CONFIGURE_DEPENDS *.cpp)
list(FILTER framework EXCLUDE REGEX "main\\.cpp$")
set_source_files_properties(${framework} PROPERTIES UNITY_GROUP framework)
target_sources(warpcost_cli PRIVATE ${framework})

add_executable(warpcost main.cpp)
warpcost_configure(warpcost)
target_link_libraries(warpcost PRIVATE warpcost_cli)
if(TARGET warpcost_stand_ins)
  add_dependencies(warpcost warpcost_stand_ins)
endif()
set_target_properties(warpcost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
