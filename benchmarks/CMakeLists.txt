pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)

add_executable(harness_cost harness_cost.c)
target_link_libraries(harness_cost PRIVATE core PkgConfig::OPENBLAS)
if(TARGET backend_cublas)
    target_compile_definitions(harness_cost PRIVATE HAVE_CUBLAS)
    target_link_libraries(harness_cost PRIVATE CUDA::cublas CUDA::cudart)
endif()
