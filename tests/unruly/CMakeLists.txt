# The fake machine again, in a tree of its own, with backends that harm their rivals.
set(tree ${CMAKE_CURRENT_BINARY_DIR})
add_backend(unruly SOURCES unruly.c ${fake_sources} LIBRARIES m Threads::Threads FOLDER ${tree}/lib/crossover)
target_include_directories(backend_unruly PRIVATE .. ${PROJECT_SOURCE_DIR}/sweep)
target_compile_definitions(backend_unruly PRIVATE crossover_module=fake_module)

add_executable(blame_test blame_test.c)
target_link_libraries(blame_test PRIVATE test_support)
set_target_properties(blame_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${tree}/bin)
add_test(NAME blame_test COMMAND blame_test)

add_custom_target(unruly_crossover ALL
    COMMAND ${CMAKE_COMMAND} -E make_directory ${tree}/bin
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:crossover> ${tree}/bin
    COMMAND ${CMAKE_COMMAND} -E create_symlink ${PROJECT_BINARY_DIR}/share ${tree}/share
    DEPENDS crossover)

if(HAVE_CUDA)
    add_backend(faulty_plugin SOURCES ../conformance/faulty_plugin.cu FOLDER ${tree})
    target_compile_options(backend_faulty_plugin PRIVATE -Xcompiler=-Wno-missing-field-initializers)
endif()
