if(NOT HAVE_CUDA OR NOT TARGET CUDA::cublas)
    return()
endif()
add_backend(cublas SOURCES module.c gemv.c gemm.c vector.c LIBRARIES CUDA::cublas CUDA::cudart)
