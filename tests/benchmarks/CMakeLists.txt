
add_library(bench STATIC bench.c)
target_link_libraries(bench PUBLIC core openblas::openblas)
if(TARGET backend_cublas)
    target_compile_definitions(bench PUBLIC HAVE_CUBLAS)
    target_link_libraries(bench PUBLIC CUDA::cublas CUDA::cudart)
endif()

add_executable(estimate_error estimate_error.c)
target_link_libraries(estimate_error PRIVATE core)

foreach(name IN ITEMS harness_cost gemm_cost gemv_in_solver)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE bench)
endforeach()

add_executable(fastest_gemv fastest_gemv.c gemv_contest.c gemv_rivals.c gemv_rivals_cublas.c)
target_link_libraries(fastest_gemv PRIVATE lowlatency ${CMAKE_DL_LIBS} m)
if(TARGET backend_cublas)
    target_compile_definitions(fastest_gemv PRIVATE HAVE_CUBLAS)
    target_link_libraries(fastest_gemv PRIVATE CUDA::cublas)
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(FFTWF REQUIRED IMPORTED_TARGET fftw3f)
add_executable(cpu_baselines cpu_baselines.c)
target_include_directories(cpu_baselines PRIVATE ${PROJECT_SOURCE_DIR}/backends)
target_link_libraries(cpu_baselines PRIVATE bench ${FFTWF_OMP_LIBRARY} PkgConfig::FFTWF OpenMP::OpenMP_C)
if(TARGET libxsmm_libraries)
    target_compile_definitions(cpu_baselines PRIVATE HAVE_LIBXSMM)
    target_link_libraries(cpu_baselines PRIVATE libxsmm_libraries)
endif()

add_executable(solver_cost solver_cost.c solver_loops.c solver_loops_gpu.c)
target_link_libraries(solver_cost PRIVATE bench)
if(TARGET backend_cusolver)
    target_compile_definitions(solver_cost PRIVATE HAVE_CUSOLVER)
    target_link_libraries(solver_cost PRIVATE CUDA::cusolver)
endif()

add_executable(filter_cost filter_cost.c)
target_link_libraries(filter_cost PRIVATE bench PkgConfig::FFTWF)
if(TARGET backend_cufft)
    target_sources(filter_cost PRIVATE ${PROJECT_SOURCE_DIR}/backends/cufft/multiply.cu)
    target_include_directories(filter_cost PRIVATE ${PROJECT_SOURCE_DIR}/backends)
    target_compile_definitions(filter_cost PRIVATE HAVE_CUFFT)
    target_link_libraries(filter_cost PRIVATE CUDA::cufft CUDA::cudart)
endif()

# For trace-ports, which times the advice to stay on the CPU with another setting.
add_library(with_mkl MODULE with_mkl.c)
target_include_directories(with_mkl PRIVATE ${PROJECT_SOURCE_DIR}/backends ${FFTWF_INCLUDE_DIRS}
    $<TARGET_PROPERTY:openblas::openblas,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(with_mkl PRIVATE ${CMAKE_DL_LIBS})
add_library(with_measured_plans MODULE with_measured_plans.c)
target_link_libraries(with_measured_plans PRIVATE ${FFTWF_OMP_LIBRARY} PkgConfig::FFTWF OpenMP::OpenMP_C)
set_target_properties(with_mkl with_measured_plans PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(TARGET backend_opencl)
    add_executable(opencl_floor opencl_floor.c)
    target_link_libraries(opencl_floor PRIVATE core OpenCL::OpenCL)
endif()
