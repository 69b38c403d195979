#include "cli/commands.h"

const struct command *const COMMANDS[] = {&ask_command,     &run_command,     &report_command,
                                          &list_command,    &startup_command, &soak_command,
                                          &compare_command, &export_command,  NULL};
