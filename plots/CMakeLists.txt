# The program looks for the scripts and the stylesheet in ../share/crossover/plots, from its own folder.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.gp *.css)
foreach(script IN LISTS scripts)
    configure_file(${script} ${PROJECT_BINARY_DIR}/share/crossover/plots/${script} COPYONLY)
endforeach()
