if(NOT HAVE_CUDA)
    return()
endif()

add_backend(kernels
    SOURCES module.c noop.c copy.c gemv.c gemv_tiling.c fft.c overhead_kernels.cu gemv_kernel.cu
    LIBRARIES lowlatency)
