/* The worker's side: errands, one at a time. */
#include "worker/mailbox.h"

#include "base/memory.h"
#include "engine/race.h"
#include "worker/modules.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* OpenBLAS's threads spin for 2^28 cycles after a call, a tenth of a second in which no rival could
 * have its turn. This cuts that to what outlasts the pauses between its own calls. It is read when
 * the library loads, so its module cannot do it. */
static void shorten_blas_spinning(double longest_idle_s)
{
    const double fastest_hz = 5e9;
    const double exponent = fmin(fmax(ceil(log2(2 * longest_idle_s * fastest_hz + 1)), 20), 28);
    setenv("OPENBLAS_THREAD_TIMEOUT", phrase_of("%.0f", exponent).text, 0);
}

static xo_status use_device(struct modules *modules, const struct catalog *catalog)
{
    if (catalog->device_module != NOBODY)
        return modules_use_device(modules, catalog->modules[catalog->device_module].name);
    modules->rig.device = NULL;
    return xo_ok();
}

static void serve_race(struct modules *modules, struct examples *examples, struct mailbox *mailbox)
{
    const struct order *order = &mailbox->order;
    struct entrant *entrants = allocate_zeroed((size_t)order->count, sizeof *entrants);
    xo_status status = use_device(modules, &mailbox->catalog);
    for (int i = 0; i < order->count && status.code == XO_OK; i++) {
        rig_announce(&modules->rig, i);
        status = modules_entrant(modules, order, i, &entrants[i]);
    }
    if (status.code == XO_OK)
        race_run(&modules->rig, examples, order, entrants, &mailbox->outcome);
    else
        outcome_blame(&mailbox->outcome, order, mailbox->pulse.actor, status);
    free(entrants);
}

int serve_command(void)
{
    struct mailbox *mailbox =
        mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_MAILBOX_FD, 0);
    if (mailbox == MAP_FAILED)
        return EXIT_FAILURE;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    shorten_blas_spinning(mailbox->longest_idle_s);

    struct examples examples = {0};
    struct modules modules = {.catalog = &mailbox->catalog,
                              .rig = {.clock = host_clock(),
                                      .host_cache_bytes = mailbox->host_cache_bytes,
                                      .pulse = &mailbox->pulse}};
    for (char bell = 0; read(WORKER_SOCKET_FD, &bell, 1) == 1;) {
        if (mailbox->errand == ERRAND_SURVEY)
            modules_survey(&modules, &mailbox->catalog);
        else if (mailbox->errand == ERRAND_RACE)
            serve_race(&modules, &examples, mailbox);
        else if (use_device(&modules, &mailbox->catalog).code == XO_OK)
            mailbox->limits = measure_limits(&modules.rig, mailbox->usable_cpus);
        if (write(WORKER_SOCKET_FD, &bell, 1) != 1)
            break;
    }
    examples_release(&examples);
    modules_close(&modules);
    return EXIT_SUCCESS;
}
