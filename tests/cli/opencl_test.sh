#!/usr/bin/env bash
# The OpenCL device and its backends, on PoCL: real queues and real libraries, with the CPU as the device.
# shellcheck source=tests/cli/common.sh
. "$(dirname "$0")/common.sh"

# needs_pocl MODULE...: and makes it the only driver. CI has them all.
needs_pocl() {
    local file
    for file in /etc/OpenCL/vendors/pocl.icd $(printf '%s.so\n' opencl "$@"); do
        [[ ! -e $file && ! -e $build/lib/crossover/$file ]] || continue
        [[ ${CI:-} != true ]] || fail "there is no $file, and CI must have it"
        skip "there is no $file"
    done
    mkdir vendors
    cp /etc/OpenCL/vendors/pocl.icd vendors
    # NVIDIA's loader needs the last slash. PoCL's compiler keeps memory to the end.
    export OCL_ICD_VENDORS=$PWD/vendors/ ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0
}
on_pocl() { real "$@" --device opencl:0; }
build_gpu_disguise() { cc -shared -fPIC "$source_root/tests/fakes/libraries/opencl_as_gpu.c" -ldl -o as_gpu.so; }

conforms() {
    needs_pocl "$1"
    CONFORMANCE_DEVICE=opencl:0 CONFORMANCE_CASES=$source_root/tests/conformance/opencl.ini \
        exits 0 "$build/libexec/conformance_test" "$1"
    has out 'right, 0 declined, 0 failed'
}
test_the_empty_kernel_and_the_copies_conform() { conforms opencl; }
test_clblast_conforms() { conforms clblast; }
test_vkfft_conforms() { conforms vkfft; }

test_a_c2r_that_takes_several_kernels_is_right_wherever_its_input_lies() {
    needs_pocl vkfft
    build_gpu_disguise
    printf '%s\n' '[long]' 'op = fft' 'variant = c2r' 'shape = 16k' 'iterations = 1' 'sides = gpu' >c.ini
    LD_PRELOAD=$PWD/as_gpu.so exits 0 on_pocl run c.ini --out r
    csv_is r/measurements.csv backend,status vkfft,ok
}

with_nvidias_habits() {
    cc -shared -fPIC "$source_root/tests/fakes/libraries/opencl_as_nvidia.c" -ldl -o as_nvidia.so
    LD_PRELOAD=$PWD/as_nvidia.so exits 0 on_pocl run c.ini --out r
}

test_a_queued_call_uploads_what_the_last_one_downloaded() {
    needs_pocl clblast
    printf '%s\n' '[chain]' 'op = axpy' 'shape = 15' 'calls = queued:3' 'memory = pageable, pinned' \
        'iterations = 1' 'sides = gpu' >c.ini
    with_nvidias_habits
    csv_is r/measurements.csv backend,status clblast,ok
}

test_starting_the_driver_counts_as_start_up() {
    needs_pocl
    printf '%s\n' '[floor]' 'op = noop' 'iterations = 1' >c.ini
    with_nvidias_habits
    query csv r/measurements.csv startup_s | awk '{ seconds = $1 } END { exit !(seconds >= 0.7) }' ||
        fail 'startup_s lacks the 0.7 s for which the driver slept'
}

test_a_cpu_is_used_only_when_named() {
    needs_pocl
    POCL_DEVICES='pthread basic' exits 0 real list
    has out 'GPU: none measured'
    has out '(a CPU, used only when named) opencl:1:'
    exits 3 real ask noop --require-gpu
    exits 3 real ask noop --device opencl:1
    has err 'cannot use opencl:1: there is only opencl:0'
    POCL_DEVICES='pthread basic' exits 0 real list --device opencl:1
    has out '(in use) Operations'
    has err 'opencl:1 is a CPU'
}

test_with_no_cuda_gpu_the_first_opencl_gpu_is_used() {
    needs_pocl
    build_gpu_disguise
    printf '%s\n' '[floor]' 'op = noop' 'iterations = 1' >c.ini
    POCL_DEVICES='pthread basic' LD_PRELOAD=$PWD/as_gpu.so exits 0 real run c.ini --require-gpu --out r
    json_is r/manifest.json gpu.device opencl:0
    csv_is r/measurements.csv backend,status opencl,ok
    lacks r/measurements.csv 'is a CPU'
}

test_startup_times_no_opencl_gpu_and_fails_if_a_gpu_is_required() {
    needs_pocl
    needs_command startup
    build_gpu_disguise
    LD_PRELOAD=$PWD/as_gpu.so exits 3 real startup --require-gpu --out r
    has err 'only CUDA programs are timed, and the device is opencl:0'
    [[ ! -e r ]] || fail 'a run was started'
}

test_a_cuda_gpu_comes_first_unless_another_is_named() {
    needs_pocl
    mkdir -p bin lib/crossover
    cp "$build/bin/crossover" bin
    cp "$build/tests/fake/lib/crossover/fake.so" "$build/lib/crossover/opencl.so" lib/crossover
    exits 0 bin/crossover list
    has out 'cuda:0: fake (in use) opencl:0:'
    exits 0 bin/crossover list --device opencl:0
    has out 'cuda:0: fake opencl:0:'
}

test_a_sweep_goes_from_config_to_chart_and_says_that_its_device_is_a_cpu() {
    needs_pocl clblast
    needs_program gnuplot
    printf '%s\n' '[small]' 'op = gemv' 'sizes = 20, 33' 'threads = 1' 'iterations = 5' 'refine = no' \
        'backends = openblas, clblast' >c.ini
    exits 0 on_pocl run c.ini --out r
    has err 'opencl:0 is a CPU'
    csv_is r/measurements.csv backend,status 'clblast,ok' device=gpu 'note~the device is a CPU'
    csv_count r/measurements.csv 0 device=gpu note=
    cat r/charts/*.svg >charts.svg
    has charts.svg CLBlast
    has charts.svg 'a CPU through OpenCL'
    has r/report.html 'a CPU through OpenCL'
    exits 2 real run c.ini --out r --resume
    has err 'gpu.name is gone'

    needs_command compare
    sed -i 's/^backends.*/backends = fake-cpu, fake-gpu/' c.ini
    exits 0 undrawn run c.ini --out cuda
    PATH='' exits 0 real compare cuda r
    has out 'The plain GPU call, with other backends in r'
    (($(grep -c 'fake-gpu .* CLBlast .*×$' out) == 2)) || fail 'a size is not set beside its partner'
}

test_figures_and_comparisons_say_which_device_is_a_cpu() {
    needs_pocl clblast
    needs_program gnuplot
    needs_command plot
    needs_command compare
    printf '%s\n' '[small]' 'op = gemv' 'sizes = 20, 33' 'threads = 1' 'iterations = 5' 'refine = no' >c.ini
    exits 0 on_pocl run c.ini --set backends=openblas,clblast --out cl
    exits 0 undrawn run c.ini --set backends=fake-cpu,fake-gpu --out cuda
    exits 0 real plot cl --no-title --out f.svg
    has f.svg '>The device is a CPU, not a GPU.<'
    lacks f.svg 'GPU speed-up'
    exits 0 real plot cuda cl --show time --out f.svg
    has f.svg '>The device is a CPU, not a GPU, in cl.<'
    exits 0 real plot cuda --out f.svg
    has f.svg 'GPU speed-up'
    lacks f.svg 'is a CPU'
    exits 0 real compare cuda cl --out both
    has both/charts/*-time.svg '>The device is a CPU, not a GPU, in cl<'
    has both/charts/*-speedup.svg '>The device is a CPU, not a GPU, in cl<'
}

test_what_opencl_cannot_express_is_unsupported_with_the_reason() {
    needs_pocl clblast
    printf '%s\n' '[global]' 'shape = 8' 'threads = 1' 'iterations = 1' '[sort]' 'op = sort' '[graph]' 'op = gemv' \
        'launch = graph' '[mapped]' 'op = dot' 'transfer = mapped' >c.ini
    PATH='' exits 0 on_pocl run c.ini --out r
    csv_is r/measurements.csv status,note 'unsupported,no backend runs sort on opencl:0' device=gpu sweep=sort
    csv_is r/measurements.csv status,note 'unsupported,opencl:0 has no graphs' device=gpu sweep=graph
    csv_is r/measurements.csv status unsupported device=gpu 'note~mapped host memory'
}

test_the_timers_and_a_soak_work() {
    needs_pocl clblast
    exits 0 on_pocl ask noop --timers
    has out 'between GPU events'
    needs_command soak
    PATH='' exits 0 on_pocl soak gemv 33 --feedback --gain 1 --for 200ms --out r
    has out CLBlast
    lacks out 'became mostly'
}

test_an_error_of_the_driver_or_of_clblast_is_named() {
    needs_pocl clblast
    echo 'int clEnqueueReadBuffer(void) { return -5; }' >driver.c
    echo 'int CLBlastSgemv(void) { return -1011; }' >library.c
    cc -shared -fPIC driver.c -o driver.so
    cc -shared -fPIC library.c -o library.so
    printf '%s\n' '[small]' 'op = gemv' 'shape = 8' 'sides = gpu' >c.ini
    LD_PRELOAD=$PWD/driver.so exits 1 on_pocl run c.ini --out driver
    has out 'OpenCL: CL_OUT_OF_RESOURCES (-5)'
    LD_PRELOAD=$PWD/library.so exits 1 on_pocl run c.ini --out library
    has out 'CLBlast: CLBlastInsufficientMemoryA (-1011)'
}

test_a_recorded_gpu_starts_no_opencl_driver() {
    needs_pocl
    printf '%s\n' '#include <stdio.h>' \
        '__attribute__((constructor)) static void start(void) { fclose(fopen("started", "w")); }' >driver.c
    cc -shared -fPIC driver.c -o driver.so
    echo "$PWD/driver.so" >vendors/pocl.icd
    exits 0 real ask gemv 64 --gpu-from h100 --within 0
    exits 0 real list --gpu-from h100
    [[ ! -e started ]] || fail 'the driver was started'
    exits 0 real list
    [[ -e started ]] || fail 'the stand-in for a driver is never loaded'
}

test_a_device_that_is_not_there_or_makes_no_sense_is_refused() {
    exits 2 fake ask gemv 8 --device 1
    has err "--device: '1' is no device"
    exits 2 fake ask gemv 8 --device cuda:0 --gpu-from h100
    exits 3 fake run c.ini --device cuda:1 --out r
    has err 'cannot use cuda:1: there is only cuda:0'
    [[ ! -e r ]] || fail 'a run was started'
    exits 3 real ask gemv 8 --device opencl:0
    has err OpenCL
    exits 0 undrawn run c.ini --device cuda:0 --out r
    json_is r/manifest.json gpu.name 'Fake GPU'
}

run_tests
