warpcost_component(report FOLDERS ${CMAKE_CURRENT_SOURCE_DIR} json USES warpcost_analysis)
warpcost_cold_code(warpcost_report)
target_compile_definitions(warpcost_report PRIVATE WARPCOST_VERSION="${PROJECT_VERSION}")
warpcost_embed(warpcost_report warpcost::report::style_sheets BASE . FILES html/page.css svg/picture.css)
