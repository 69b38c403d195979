# The data that comes with the program, and the packages. The program finds all that is its own from
# where it lies, so the layout is fixed, and the build folder has the same one.

# ship(FROM TO [ONLY regex] [EXCEPT regex]): mirrors a source folder in the build folder, and installs it.
function(ship from to)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "ONLY;EXCEPT" "")
    set(from ${PROJECT_SOURCE_DIR}/${from})
    set(copy ${PROJECT_BINARY_DIR}/${to})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${from} ${from}/*)
    list(FILTER files EXCLUDE REGEX "(^|/)\\.|~$")
    if(arg_ONLY)
        list(FILTER files INCLUDE REGEX "${arg_ONLY}")
    endif()
    if(arg_EXCEPT)
        list(FILTER files EXCLUDE REGEX "${arg_EXCEPT}")
    endif()

    file(GLOB_RECURSE stale LIST_DIRECTORIES true RELATIVE ${copy} ${copy}/*)
    list(REMOVE_ITEM stale ${files})
    foreach(file IN LISTS stale)
        if(NOT (IS_DIRECTORY ${from}/${file} AND IS_DIRECTORY ${copy}/${file}))
            file(REMOVE_RECURSE ${copy}/${file})
        endif()
    endforeach()

    foreach(file IN LISTS files)
        configure_file(${from}/${file} ${copy}/${file} COPYONLY)
        cmake_path(GET file PARENT_PATH folder)
        file(READ ${from}/${file} start LIMIT 2 HEX)
        if(start STREQUAL "2321") # "#!"
            install(PROGRAMS ${from}/${file} DESTINATION ${to}/${folder})
        else()
            install(FILES ${from}/${file} DESTINATION ${to}/${folder})
        endif()
    endforeach()
endfunction()

# Whatever else the build has put there. It comes first, since it makes no file executable.
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share
    REGEX "/share/crossover/results$" EXCLUDE)

ship(sweep/include/crossover include/crossover)
ship(configs share/crossover/configs)
ship(scripts share/crossover/cluster ONLY "^sweep-nodes$")
ship(docs share/crossover/docs)
ship(examples share/crossover/examples EXCEPT "^CMakeLists\\.txt$|(^|/)build/|\\.(o|so)$")
foreach(card h100 h200)
    ship(results/${card} share/crossover/results/${card} EXCEPT "(^|/)(charts/|report\\.html$)")
endforeach()
configure_file(README.md share/crossover/README.md COPYONLY)
configure_file(LICENSE share/doc/crossover-bench/copyright COPYONLY)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME crossover-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The crossover project <nobody@crossover.invalid>"
    CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION
"crossover races CPU and GPU implementations of gemv, gemm, FFT, sorting and
more, with every result verified, and charts the sizes at which each side wins.
It needs no CUDA: without it, the CPU is set against a recorded GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/packaging/before_packing.cmake)
# CodeWeavers has a package named crossover, which apt would take for a later version of this one.
set(CPACK_DEBIAN_PACKAGE_NAME crossover-bench)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt, fonts-dejavu-core")
include(CPack)
