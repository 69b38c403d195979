#include "cli/command.h"

const struct command export_command = {
    .name = "export",
    .words = "",
    .summary = "",
    .flags = (const struct flag[]){{NULL, NULL, NULL}},
    .examples = "  crossover export\n",
};
