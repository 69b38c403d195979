if(NOT HAVE_CUDA OR NOT TARGET CUDA::cufft)
    return()
endif()
add_backend(cufft SOURCES cufft.c LIBRARIES CUDA::cufft CUDA::cudart)
