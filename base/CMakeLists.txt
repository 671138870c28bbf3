# What the model may use: no files, processes, environment or signals.
warpcost_component(base FOLDERS text threads USES fmt::fmt Threads::Threads ${WARPCOST_YAML})
warpcost_cold_code(warpcost_base)

warpcost_component(system FOLDERS system USES warpcost_base PkgConfig::WARPCOST_GLIB ${CMAKE_DL_LIBS})
warpcost_cold_code(warpcost_system)
