warpcost_component(sim
  FOLDERS ptx sass launch input ir decode decode/instructions lift passes schedule program exec coalescing caches engine timing
          report advice
  USES warpcost_arch nlohmann_json::nlohmann_json Eigen3::Eigen ${WARPCOST_ELF} ${WARPCOST_XXHASH})
target_include_directories(warpcost_sim SYSTEM PRIVATE ${WARPCOST_XXHASH_HEADERS})

# These flatten the interpreter's loop, and in a shared unit would inline its slow paths too.
set(loops exec/direct_access.cpp exec/execute.cpp engine/sm/sm.cpp caches/memory_system.cpp)
set_source_files_properties(${loops} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
warpcost_hot_code(warpcost_sim FOLDERS launch instructions exec coalescing caches engine FILES ${loops})
# These load as vectors what was just stored as scalars, which stalls the processor.
set_property(SOURCE engine/sm/sm.cpp caches/memory_system.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
warpcost_cold_code(warpcost_sim FOLDERS ptx sass lift input ir passes schedule program report advice)

file(GLOB stand_in_headers CONFIGURE_DEPENDS input/compiler/stand_ins/*.cuh)
warpcost_embed(warpcost_sim warpcost::stand_in_headers
  BASE input/compiler/stand_ins FILES ${stand_in_headers})
