/* Preloaded, it gives any OpenCL driver two habits of NVIDIA's. It is slow to start. And an upload
 * reads the host's memory at once, while a download writes it only when the queue is waited for. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FIND_REAL(name)                                                                            \
    __typeof__(name) *real = NULL;                                                                 \
    void *symbol = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name);                               \
    memcpy(&real, &symbol, sizeof real)

enum { START_US = 700000, MAX_DOWNLOADS = 4096 };

static struct download {
    void *to, *data;
    size_t bytes;
} downloads[MAX_DOWNLOADS];
static int download_count;

cl_int clGetPlatformIDs(cl_uint most, cl_platform_id *platforms, cl_uint *count)
{
    static bool has_started;
    FIND_REAL(clGetPlatformIDs);
    if (!has_started)
        usleep(START_US);
    has_started = true;
    return real(most, platforms, count);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *from, cl_uint wait_count,
                            const cl_event *waits, cl_event *event)
{
    FIND_REAL(clEnqueueWriteBuffer);
    (void)blocks;
    return real(queue, buffer, CL_TRUE, offset, bytes, from, wait_count, waits, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void *to, cl_uint wait_count, const cl_event *waits,
                           cl_event *event)
{
    FIND_REAL(clEnqueueReadBuffer);
    if (download_count == MAX_DOWNLOADS)
        clFinish(queue);
    void *data = malloc(bytes);
    downloads[download_count++] = (struct download){to, data, bytes};
    const cl_int error =
        real(queue, buffer, CL_TRUE, offset, bytes, data, wait_count, waits, event);
    return error == CL_SUCCESS && blocks ? clFinish(queue) : error;
}

cl_int clFinish(cl_command_queue queue)
{
    FIND_REAL(clFinish);
    for (int i = 0; i < download_count; i++) {
        memcpy(downloads[i].to, downloads[i].data, downloads[i].bytes);
        free(downloads[i].data);
    }
    download_count = 0;
    return real(queue);
}
