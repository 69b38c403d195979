#include "cli/command.h"

const struct command startup_command = {
    .name = "startup",
    .words = "",
    .summary = "",
    .flags = (const struct flag[]){{NULL, NULL, NULL}},
    .examples = "  crossover startup\n",
};
