warpcost_component(validate FOLDERS src USES warpcost_gpu warpcost_report Eigen3::Eigen)
warpcost_cold_code(warpcost_validate)
