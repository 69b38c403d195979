/* Prints the median time, in microseconds, of an empty kernel and clFinish in a bare loop, on the
 * first OpenCL GPU. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "analysis/statistics.h"
#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>

enum { CALLS = 5000 };

static void require(cl_int error)
{
    if (error != CL_SUCCESS) {
        fprintf(stderr, "opencl_floor: OpenCL error %d\n", error);
        exit(1);
    }
}

int main(void)
{
    static double times_s[CALLS];
    const char *source = "__kernel void empty(void) {}";
    const size_t items = 32;
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_int error = CL_SUCCESS;
    require(clGetPlatformIDs(1, &platform, NULL));
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    require(error);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    require(error);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    require(error);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "empty", &error);
    require(error);
    for (int i = 0; i < CALLS; i++) {
        const double start_s = host_now_s();
        require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
        require(clFinish(queue));
        times_s[i] = host_now_s() - start_s;
    }
    printf("%.2f\n", 1e6 * quantile(times_s, CALLS, 0.5));
    return 0;
}
