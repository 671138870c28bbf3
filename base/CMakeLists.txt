warpcost_component(base USES fmt::fmt Threads::Threads ${WARPCOST_YAML})
