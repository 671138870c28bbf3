warpcost_component(report FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} json USES warpcost_analysis ${WARPCOST_CSV})
target_include_directories(warpcost_report SYSTEM PRIVATE ${WARPCOST_CSV_HEADERS} ${WARPCOST_MUSTACHE_HEADERS})
warpcost_cold_code(warpcost_report)
target_compile_definitions(warpcost_report PRIVATE WARPCOST_VERSION="${PROJECT_VERSION}")
warpcost_embed(warpcost_report warpcost::report::page_assets BASE .
  FILES html/page.mustache html/page.css svg/picture.css)
