warpcost_component(base USES fmt::fmt Threads::Threads ${WARPCOST_YAML})
warpcost_cold_code(warpcost_base)
