/* The one table of commands. It drives the program, its help, its man page and its completion. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/command.h"

/* Ends with NULL. */
extern const struct command *const COMMANDS[];

#endif
