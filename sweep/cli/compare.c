#include "cli/command.h"

const struct command compare_command = {
    .name = "compare",
    .words = "",
    .summary = "",
    .flags = (const struct flag[]){{NULL, NULL, NULL}},
    .examples = "  crossover compare\n",
};
