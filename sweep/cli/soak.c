#include "cli/command.h"

const struct command soak_command = {
    .name = "soak",
    .words = "",
    .summary = "",
    .flags = (const struct flag[]){{NULL, NULL, NULL}},
    .examples = "  crossover soak\n",
};
