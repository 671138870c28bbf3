warpcost_component(gpu USES warpcost_frontend ${CMAKE_DL_LIBS})
warpcost_cold_code(warpcost_gpu)

# With nvcc, the probes are built in as PTX, and `calibrate` needs only a driver. Without, their
# source is built in, and is compiled when it is needed.
set(probes ${CMAKE_CURRENT_SOURCE_DIR}/probes.cu)
if(WARPCOST_NVCC)
  set(ptx ${CMAKE_CURRENT_BINARY_DIR}/probes.ptx)
  add_custom_command(OUTPUT ${ptx} DEPENDS ${probes} COMMENT "Compiling the probes" VERBATIM
    COMMAND ${WARPCOST_NVCC} -std=c++17 -arch=compute_75 -ptx ${probes} -o ${ptx})
  set(probes ${ptx})
endif()
warpcost_embed(warpcost_gpu warpcost::gpu::probe_files BASE . FILES probes.yaml ${probes})

# The driver's functions are called under our own names for its types, which UBSan takes for others.
if(WARPCOST_SANITIZE AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(warpcost_gpu PRIVATE -fno-sanitize=function)
endif()
