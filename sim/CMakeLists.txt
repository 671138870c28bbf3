warpcost_component(sim
  FOLDERS ptx launch input decode program exec coalescing caches engine timing report advice
  USES warpcost_arch nlohmann_json::nlohmann_json Eigen3::Eigen)
