warpcost_component(arch USES warpcost_base)

file(GLOB_RECURSE descriptions CONFIGURE_DEPENDS *.yaml)
warpcost_embed(warpcost_arch warpcost::arch_files BASE . FILES ${descriptions})
