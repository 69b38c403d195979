#include "fakes/fake.h"

#include <stdlib.h>

static double setting(const char *name)
{
    const char *settings = getenv("CROSSOVER_FAKE");
    const char *at = settings != NULL ? strstr(settings, name) : NULL;
    return at != NULL ? strtod(at + strlen(name), NULL) : 0;
}

static xo_status open_fake(void **shared)
{
    struct fake *fake = calloc(1, sizeof *fake);
    if (fake == NULL)
        return xo_fail(XO_OUT_OF_MEMORY, "out of memory");
    fake->model = (struct fake_model){setting("noise="),   setting("bias="),   setting("drift="),
                                      setting("spill="),   setting("glitch="), setting("process="),
                                      setting("equal="),   setting("stall="),  setting("paced="),
                                      setting("compile="), setting("settle="), setting("plan=")};
    fake->script = (struct fake_script){
        .pace = setting("pace="),
        .from_s = setting("from="),
        .until_s = setting("until="),
        .ramp_s = setting("ramp="),
        .factor = setting("slower="),
        .throttling = (unsigned)setting("throttle="),
        .others = setting("others="),
        .leak_bytes = setting("leak="),
        .subnormal_factor = setting("subnormal="),
        .is_always_capped = setting("capped=") != 0,
        .hides_processes = setting("hidden=") != 0,
        .is_blind = setting("blind=") != 0,
    };
    fake->slowdown = 1;
    fake->now_s = FAKE_CONTEXT_S;
    *shared = fake;
    return xo_ok();
}

static void close_fake(void *shared)
{
    free(((struct fake *)shared)->pending.items);
    free(shared);
}

static void describe(void *shared, const xo_facts *facts)
{
    (void)shared;
    facts->add(facts->context, "name", "Fake GPU");
    if (getenv("CROSSOVER_FAKE_NO_NVML") == NULL)
        facts->add(facts->context, "persistence_mode", "off");
}

const xo_module crossover_module = {
    .interface_version = XO_INTERFACE_VERSION,
    .environment = "CUDA_, OMP_, OPENBLAS_",
    .open = open_fake,
    .close = close_fake,
    .describe = describe,
    .backends =
        (const xo_backend *const[]){&fake_scribbler, &fake_cpu, &fake_gpu, &fake_direct,
                                    &fake_cpu_c2r, &fake_gpu_c2r, &fake_wrong, &fake_nan,
                                    &fake_lazy, &fake_tiring, &fake_overrun, &fake_crash,
                                    &fake_exit, &fake_hang, &fake_poison, &fake_greedy, NULL},
    .device = &fake_device,
};
