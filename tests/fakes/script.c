/* Trouble that comes at a set time, and the sensors that show it. */
#include "fakes/fake.h"

#include <math.h>

/* From 0 to 1. The time is the process's own, so a restart cures it. */
static double trouble_of(const struct fake *fake)
{
    const struct fake_script *script = &fake->script;
    if (fake->now_s < script->from_s || (script->until_s > 0 && fake->now_s >= script->until_s))
        return 0;
    return script->ramp_s > 0 ? fmin((fake->now_s - script->from_s) / script->ramp_s, 1) : 1;
}

static double factor_of(const struct fake *fake)
{
    return fake->script.factor > 0 ? 1 + (fake->script.factor - 1) * trouble_of(fake) : 1;
}

double fake_scripted_slowdown(const struct fake *fake)
{
    const double pace = fake->script.pace > 0 ? fake->script.pace : 1;
    return pace * factor_of(fake) * (fake->has_subnormals ? fake->script.subnormal_factor : 1);
}

xo_status fake_read_sensors(void *shared, xo_sensors *sensors)
{
    const struct fake *fake = shared;
    const struct fake_script *script = &fake->script;
    if (script->is_blind)
        return xo_fail(XO_UNSUPPORTED, "NVML does not load");
    const double trouble = trouble_of(fake), others = trouble > 0 ? script->others : 0;
    const unsigned throttling = trouble > 0 ? script->throttling : 0;
    *sensors = (xo_sensors){
        .clock_hz = 2e9 / (throttling != 0 ? factor_of(fake) : 1),
        .memory_clock_hz = 2.5e9,
        .temperature_c = 50 + (script->throttling & XO_THROTTLED_BY_HEAT ? 40 * trouble : 0),
        .power_w = 300,
        .power_limit_w = 700,
        .memory_used_bytes = 0x1p29 * (1 + others) + script->leak_bytes * trouble,
        .other_processes = script->hides_processes ? NAN : others,
        .knows_throttling = true,
        .throttling = throttling | (script->is_always_capped ? XO_THROTTLED_BY_POWER : 0U),
    };
    return xo_ok();
}
