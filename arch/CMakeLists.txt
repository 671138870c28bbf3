warpcost_component(arch USES warpcost_base)
