warpcost_component(validate USES warpcost_gpu Eigen3::Eigen)
warpcost_cold_code(warpcost_validate)
