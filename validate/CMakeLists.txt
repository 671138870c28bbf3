warpcost_component(validate USES warpcost_gpu Eigen3::Eigen)
