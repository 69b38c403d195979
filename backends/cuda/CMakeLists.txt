if(NOT HAVE_CUDA)
    return()
endif()
add_backend(cuda SOURCES device.c module.c copy.c nvml.c LIBRARIES CUDA::cudart ${CMAKE_DL_LIBS})
