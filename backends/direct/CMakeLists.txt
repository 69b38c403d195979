if(NOT HAVE_CUDA)
    return()
endif()

add_backend(direct SOURCES direct.c LIBRARIES lowlatency)
