#include "session/fit.h"

#include "base/memory.h"
#include "config/spelling.h"
#include "engine/examples.h"
#include "ops/ops.h"

#include <math.h>

static bool works_on_gpu(const struct catalog *catalog, const struct candidate *candidate)
{
    for (const struct catalog_backend *backend = catalog->backends;
         backend < catalog->backends + catalog->backend_count; backend++)
        if (strcmp(backend->name, candidate->backend) == 0 && (backend->traits & XO_SYNCHRONOUS))
            return false; /* such a backend moves its own data, and may never hold it all */
    return candidate->side == XO_GPU;
}

/* By side. What only the backend or the cache's size decides is left out. */
static void least_bytes(const struct race_key *key, const struct candidate *candidate,
                        bool is_on_gpu, double bytes[2])
{
    const xo_operation *op = operation_named(key->problem.op);
    xo_work work;
    xo_place home[XO_MAX_OPERANDS];
    bytes[XO_CPU] = bytes[XO_GPU] = 0;
    if (op == NULL || describe_work(op, &key->problem, &work).code != XO_OK)
        return;
    operand_homes(op, key, &work, home);
    bytes[XO_CPU] = examples_bytes(&work);
    const double slots = fmax(2, key->scenario.queue_depth);
    for (int i = 0; i < XO_MAX_OPERANDS; i++) {
        const xo_operand *operand = &work.operand[i];
        const bool is_destroyed = operand->use & XO_DESTROYED;
        const bool stays_in_host =
            home[i] == XO_IN_HOST &&
            (operand->has_fixed_home || candidate->transfer == TRANSFER_MAPPED);
        const double ring =
            (double)operand->bytes * (is_destroyed || key->scenario.is_cold ? slots : 1);
        bytes[XO_CPU] +=
            ring * (is_destroyed + (home[i] == XO_IN_HOST || candidate->side == XO_CPU));
        bytes[XO_GPU] += ring * (home[i] == XO_IN_GPU || (is_on_gpu && !stays_in_host));
    }
}

static xo_status has_room(const struct worker *worker, const struct order *order, int index)
{
    const struct candidate *candidate = &order->candidates[index];
    double bytes[2];
    least_bytes(&order->key, candidate, works_on_gpu(&worker->mailbox->catalog, candidate), bytes);
    XO_TRY(memory_suffices(XO_GPU, bytes[XO_GPU], worker->free_bytes[XO_GPU]));
    return memory_suffices(XO_CPU, bytes[XO_CPU], worker->free_bytes[XO_CPU]);
}

static bool all_have_room(const struct worker *worker, const struct order *order)
{
    for (int i = 0; i < order->count; i++)
        if (has_room(worker, order, i).code != XO_OK)
            return false;
    return true;
}

xo_status leave_out_oversized(struct worker *worker, struct order *order, struct race *race)
{
    if (all_have_room(worker, order))
        return xo_ok();
    XO_TRY(worker_take_stock(worker));
    /* Earlier races may have left something behind. */
    if (!all_have_room(worker, order) && worker->has_raced) {
        worker_dismiss(worker);
        XO_TRY(worker_take_stock(worker));
    }
    int kept = 0;
    for (int i = 0; i < order->count; i++) {
        const struct candidate *candidate = &order->candidates[i];
        struct measurement row =
            measurement_of(candidate->backend, candidate->side, candidate->setting);
        measurement_fail(&row, has_room(worker, order, i));
        if (row.status == XO_OK)
            order->candidates[kept++] = *candidate;
        else
            APPEND(race->rows, race->row_count, row);
    }
    order->count = kept;
    return xo_ok();
}
