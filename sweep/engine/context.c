#include "engine/context.h"

#include "base/host.h"
#include "base/units.h"

#include <math.h>
#include <stdlib.h>

enum { PAGE_BYTES = 4096, ALWAYS_FITS_BYTES = 16 << 20 };

/* The rest is for page tables, the libraries' own needs, and other programs. */
static const double USABLE_SHARE[] = {[XO_CPU] = 0.9, [XO_GPU] = 1};

double engine_gpu_free_bytes(const struct engine_context *engine)
{
    return engine->device != NULL && engine->device->free_bytes != NULL
               ? (double)engine->device->free_bytes(engine->device_state)
               : INFINITY;
}

xo_status check_free_memory(xo_side side, double bytes, double free_bytes)
{
    if (bytes <= ALWAYS_FITS_BYTES || bytes <= USABLE_SHARE[side] * free_bytes)
        return xo_ok();
    return xo_fail(XO_OUT_OF_MEMORY, "needs %s of %s memory, and %s can be had",
                   readable_bytes(bytes).text, side == XO_GPU ? "GPU" : "host",
                   readable_bytes(USABLE_SHARE[side] * free_bytes).text);
}

xo_status check_host_memory(double bytes)
{
    return bytes <= ALWAYS_FITS_BYTES
               ? xo_ok()
               : check_free_memory(XO_CPU, bytes, (double)host_free_bytes("/"));
}

xo_status engine_allocate(const struct engine_context *engine, xo_place place, uint64_t bytes,
                          void **memory)
{
    if (place != XO_IN_GPU || engine->shares_host_memory)
        XO_TRY(check_host_memory((double)bytes));
    if (place != XO_IN_HOST && engine->device == NULL)
        return xo_fail(XO_UNSUPPORTED,
                       "data = gpu needs a GPU in this machine; try data = resident");
    if (place == XO_IN_HOST && posix_memalign(memory, PAGE_BYTES, bytes) == 0)
        return xo_ok();
    const xo_status status =
        place == XO_IN_HOST ? xo_fail(XO_OUT_OF_MEMORY, "out of memory")
                            : engine->device->allocate(engine->device_state, place, bytes, memory);
    return status_at(phrase_of("allocating %s on the %s", readable_bytes((double)bytes).text,
                               place == XO_IN_GPU ? "GPU" : "host")
                         .text,
                     status);
}

void engine_release(const struct engine_context *engine, xo_place place, void *memory)
{
    if (place == XO_IN_HOST)
        free(memory);
    else if (memory != NULL)
        engine->device->release(engine->device_state, place, memory);
}

xo_status engine_copy(const struct engine_context *engine, xo_place to_place, void *to,
                      xo_place from_place, const void *from, uint64_t bytes)
{
    if (to_place != XO_IN_GPU && from_place != XO_IN_GPU) {
        memcpy(to, from, bytes);
        return xo_ok();
    }
    const xo_direction direction = to_place == from_place  ? XO_WITHIN_GPU
                                   : to_place == XO_IN_GPU ? XO_UPLOAD
                                                           : XO_DOWNLOAD;
    return engine->device->copy(engine->device_state, direction, to, from, bytes);
}

xo_status engine_set(const struct engine_context *engine, xo_place place, void *to, int byte,
                     uint64_t bytes)
{
    if (place == XO_IN_GPU)
        return engine->device->set(engine->device_state, to, byte, bytes);
    memset(to, byte, bytes);
    return xo_ok();
}

xo_status engine_wait(const struct engine_context *engine)
{
    return engine->device != NULL ? engine->device->wait(engine->device_state) : xo_ok();
}
