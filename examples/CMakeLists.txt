if(NOT HAVE_CUDA)
    return()
endif()

add_executable(power_iteration power_iteration.c)
target_link_libraries(power_iteration PRIVATE lowlatency)
