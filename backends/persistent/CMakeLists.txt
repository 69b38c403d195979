if(NOT HAVE_CUDA)
    return()
endif()

add_backend(persistent SOURCES persistent.c LIBRARIES lowlatency)
