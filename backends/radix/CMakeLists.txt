find_package(OpenMP REQUIRED COMPONENTS C)
add_backend(radix SOURCES radix.c passes.c LIBRARIES OpenMP::OpenMP_C)
