#include "engine/prepared_candidate.h"

#include "base/memory.h"
#include "base/random.h"
#include "model/version_2.h"
#include "ops/ops.h"

#include <math.h>
#include <stdlib.h>

static xo_request request_for(const struct prepared_candidate *prepared,
                              const struct race_request *request)
{
    const struct engine_context *engine = prepared->buffers->engine;
    const int threads = prepared->candidate->setting.threads;
    xo_request backend_request = {
        .problem = request->key.problem,
        .threads = threads > 0 ? threads : 1,
        .method = prepared->candidate->method,
        .timeout_s = request->policy.timeout_s,
        .seed = random_branch(random_branch(request->policy.seed, race_hash(&request->key)),
                              (uint64_t)request->attempt),
        .shared = prepared->shared,
        .stream = engine->device != NULL ? engine->device->stream(engine->device_state) : NULL,
    };
    if (prepared->timeout_s > 0)
        backend_request.timeout_s = fmin(backend_request.timeout_s, prepared->timeout_s);
    memcpy(backend_request.home, prepared->buffers->home, sizeof backend_request.home);
    return prepared->interface_version < 3 ? request_in_version_2(&backend_request)
                                           : backend_request;
}

bool candidate_may_use_threads(const struct prepared_candidate *prepared)
{
    return prepared->candidate->setting.threads > 1 ||
           (prepared->is_plugin && prepared->backend->side == XO_CPU &&
            !(prepared->backend->traits & XO_TAKES_THREADS));
}

bool candidate_lacks_warm_up(const struct prepared_candidate *prepared)
{
    return prepared->is_in_search && candidate_may_use_threads(prepared) &&
           fmax(prepared->warm_up_s, prepared->unit_s) < THREADS_WARM_UP_S;
}

bool candidate_loads(const struct prepared_candidate *prepared)
{
    return prepared->backend->load != NULL && !(prepared->buffers->scenario.is_cold &&
                                                (prepared->backend->traits & XO_LOAD_IS_OPTIONAL));
}

static xo_status build_schedule(struct prepared_candidate *prepared,
                                const xo_request *backend_request)
{
    const xo_backend *backend = prepared->backend;
    const xo_place *home = prepared->buffers->home;
    const bool is_mapped = prepared->candidate->setting.transfer == TRANSFER_MAPPED;
    xo_place wanted[XO_MAX_OPERANDS];
    for (int i = 0; i < XO_MAX_OPERANDS; i++)
        wanted[i] = backend->side == XO_CPU              ? XO_IN_HOST
                    : is_mapped && home[i] == XO_IN_HOST ? XO_IN_MAPPED
                                                         : XO_IN_GPU;
    if (backend->supports != NULL)
        XO_TRY(backend->supports(backend_request, wanted));
    bool has_resident = false;
    for (int i = 0; i < XO_MAX_OPERANDS; i++)
        has_resident = has_resident || home[i] == XO_RESIDENT;
    if (candidate_loads(prepared) && has_resident && prepared->buffers->scenario.is_cold)
        return xo_fail(XO_UNSUPPORTED, "keeps its own copy of resident data, which is never cold");
    return schedule_build(&prepared->schedule, prepared->buffers, backend, wanted);
}

static xo_status require_buffers(const struct prepared_candidate *prepared)
{
    for (int i = 0; i < XO_MAX_OPERANDS; i++) {
        if (operand_bytes(prepared->buffers, i) == 0)
            continue;
        XO_TRY(buffers_require(prepared->buffers, prepared->schedule.wanted[i], i));
        XO_TRY(buffers_require(prepared->buffers, prepared->schedule.home[i], i));
    }
    return xo_ok();
}

/* A library's first call may allocate or load code, which a graph cannot record. */
static xo_status record_graphs(struct prepared_candidate *prepared)
{
    struct schedule *schedule = &prepared->schedule;
    struct schedule one_call = schedule_of_phase(schedule, PHASE_COMPUTE, 1);
    XO_TRY(buffers_refill(prepared->buffers, schedule->wanted, 0, 1));
    XO_TRY(schedule_run(&one_call, 0, 1));
    return schedule_record(schedule);
}

xo_status candidate_prepare(struct prepared_candidate *prepared, struct buffers *buffers,
                            const struct race_request *request)
{
    prepared->buffers = buffers;
    prepared->times_singly = buffers->scenario.idle_s > 0 || request->policy.deadline_s > 0;
    prepared->is_hurried = is_brief_race(request, &buffers->examples->work);
    prepared->is_in_search = request->policy.purpose == PURPOSE_CROSSOVER &&
                             request->key.size > 0 && request->policy.iterations == 0;
    /* A search gives threads their longer warm-up only once it proves to matter. */
    prepared->warm_up_s = candidate_may_use_threads(prepared) && !prepared->is_in_search &&
                                  request->policy.timing_method != METHOD_BARE_CALLS
                              ? THREADS_WARM_UP_S
                              : XO_WARM_UP_S;

    engine_heartbeat(buffers->engine, prepared->index);
    XO_TRY(check_backend_takes(prepared->backend, &request->key.problem));
    const xo_request backend_request = request_for(prepared, request);
    XO_TRY(build_schedule(prepared, &backend_request));
    XO_TRY(require_buffers(prepared));
    if (request->policy.timing_method != METHOD_BARE_CALLS)
        prepared->schedule.touches = touches_of(buffers, prepared->schedule.home);
    prepared->touches_s = touches_cost_s(&prepared->schedule.touches, &buffers->engine->clock);

    const xo_backend *backend = prepared->backend;
    const xo_call operands = schedule_operands(&prepared->schedule, 0);
    prepared->schedule.state = allocate_zeroed(1, backend->state_bytes + 1);
    const double start_s = engine_now_s(buffers->engine);
    if (backend->prepare != NULL)
        XO_TRY(backend->prepare(prepared->schedule.state, &backend_request, &operands));
    /* Planning by measurement writes over the operands. */
    if (backend->traits & XO_SLOW_TO_PREPARE)
        buffers_invalidate_inputs(buffers);
    if (prepared->candidate->setting.launch == LAUNCH_GRAPH)
        XO_TRY(record_graphs(prepared));
    prepared->setup_s = engine_now_s(buffers->engine) - start_s;
    return xo_ok();
}

xo_status candidate_call_hook(const struct prepared_candidate *prepared,
                              xo_status (*hook)(void *state))
{
    return hook != NULL ? hook(prepared->schedule.state) : xo_ok();
}

void candidate_release(struct prepared_candidate *prepared)
{
    if (prepared->schedule.state != NULL) {
        engine_heartbeat(prepared->buffers->engine, prepared->index);
        schedule_release(&prepared->schedule);
        if (prepared->backend->release != NULL)
            prepared->backend->release(prepared->schedule.state);
    }
    free(prepared->schedule.state);
    prepared->schedule.state = NULL;
    prepared->is_racing = false;
    candidate_clear_samples(prepared);
}
