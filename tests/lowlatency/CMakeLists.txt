pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_executable(channel_test channel_test.c fake_kernel.c)
target_link_libraries(channel_test PRIVATE lowlatency_channel Threads::Threads PkgConfig::CMOCKA)
add_test(NAME channel_test COMMAND channel_test)
set_tests_properties(channel_test PROPERTIES TIMEOUT 120)

foreach(name cpu_interface_test cpu_threads_test usable_cpus_test)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE lowlatency PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
target_sources(cpu_threads_test PRIVATE cpu_case.c)
set_tests_properties(cpu_interface_test PROPERTIES ENVIRONMENT ASAN_OPTIONS=protect_shadow_gap=0)

add_executable(cpu_products_test cpu_products_test.c cpu_case.c)
target_link_libraries(cpu_products_test PRIVATE lowlatency_cpu lowlatency_kernels)
foreach(set IN ITEMS avx512 avx2 portable neon)
    if(set STREQUAL "neon" AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64" AND NOT CROSSOVER_SANITIZE)
        add_test(NAME cpu_products_neon COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/emulate-neon cpu_products_arm)
    else()
        add_test(NAME cpu_products_${set} COMMAND cpu_products_test ${set})
    endif()
    set_tests_properties(cpu_products_${set} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# conformance_simd takes the best instruction set. These are the others that the CPU has.
file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
set(better_flags avx512f avx2)
set(lesser_sets avx2 portable)
foreach(flag set IN ZIP_LISTS better_flags lesser_sets)
    if("${cpu_flags} " MATCHES " ${flag} " AND NOT CMAKE_CROSSCOMPILING)
        add_test(NAME conformance_simd_${set} COMMAND conformance_test simd)
        set_tests_properties(conformance_simd_${set} PROPERTIES
            ENVIRONMENT CROSSOVER_SIMD=${set} RESOURCE_LOCK conformance)
    endif()
endforeach()

# ThreadSanitizer excludes the other sanitizers, and does not start on every kernel.
if(NOT CROSSOVER_SANITIZE)
    include(CheckCSourceRuns)
    set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
    check_c_source_runs("int main(void) { return 0; }" HAVE_THREAD_SANITIZER)
    unset(CMAKE_REQUIRED_FLAGS)
endif()
if(HAVE_THREAD_SANITIZER AND NOT CROSSOVER_SANITIZE)
    set(library ${PROJECT_SOURCE_DIR}/backends/lowlatency)
    file(GLOB sources CONFIGURE_DEPENDS ${library}/cpu/*.c)
    list(FILTER sources EXCLUDE REGEX "/kernels_avx[0-9]+\\.c$")
    add_executable(cpu_races_test cpu_threads_test.c cpu_case.c ${library}/plan.c ${sources})
    target_include_directories(cpu_races_test PRIVATE ${PROJECT_SOURCE_DIR}/backends)
    target_compile_options(cpu_races_test PRIVATE -g -O1 -fsanitize=thread)
    target_link_options(cpu_races_test PRIVATE -fsanitize=thread)
    target_link_libraries(cpu_races_test PRIVATE public_headers Threads::Threads PkgConfig::CMOCKA)
    add_test(NAME cpu_races_test COMMAND cpu_races_test)
endif()

enable_language(CXX)
add_executable(fft_kernels_test fft_kernels_test.c fft_on_cpu.cpp cuda_on_cpu.cpp)
target_include_directories(fft_kernels_test PRIVATE ${PROJECT_SOURCE_DIR}/backends)
target_link_libraries(fft_kernels_test PRIVATE test_support)
set_target_properties(fft_kernels_test PROPERTIES CXX_STANDARD 17)
add_test(NAME fft_kernels_test COMMAND fft_kernels_test)

if(NOT HAVE_CUDA)
    return()
endif()

add_library(checked_gemv STATIC checked_gemv.c)
target_include_directories(checked_gemv PUBLIC .)
target_link_libraries(checked_gemv PUBLIC lowlatency)

foreach(name lowlatency_plan_test lowlatency_hang_test)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE checked_gemv PkgConfig::CMOCKA m)
    add_test(NAME ${name} COMMAND ${name})
    # Serial, because they time a GPU that they take to be theirs. AddressSanitizer must leave the
    # driver the addresses that it needs.
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120 RUN_SERIAL ON
        LABELS gpu ENVIRONMENT ASAN_OPTIONS=protect_shadow_gap=0)
endforeach()
add_test(NAME lowlatency_plan_test_with_blocking_launches COMMAND lowlatency_plan_test)
set_tests_properties(lowlatency_plan_test_with_blocking_launches PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120
    RUN_SERIAL ON LABELS gpu ENVIRONMENT "ASAN_OPTIONS=protect_shadow_gap=0;CUDA_LAUNCH_BLOCKING=1")

# A benchmark, built here because it checks its calls as these tests do.
add_executable(persistent_stress ${PROJECT_SOURCE_DIR}/tests/benchmarks/persistent_stress.c)
target_link_libraries(persistent_stress PRIVATE checked_gemv)
