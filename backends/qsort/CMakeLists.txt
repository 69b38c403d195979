find_package(OpenMP REQUIRED COMPONENTS C)
add_backend(qsort SOURCES qsort.c ../common/packed_sort.c LIBRARIES OpenMP::OpenMP_C)
