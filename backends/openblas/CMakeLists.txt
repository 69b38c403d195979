pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
find_package(OpenMP REQUIRED COMPONENTS C)
add_backend(openblas SOURCES module.c threads.c gemv.c gemm.c vector.c
    LIBRARIES PkgConfig::OPENBLAS OpenMP::OpenMP_C m)
