/* A comma parts the items of a list, but people also write it inside numbers. */
#ifndef CONFIG_COMMAS_H
#define CONFIG_COMMAS_H

#include <crossover/status.h>

/* XO_BAD_INPUT if a comma in the list may well group thousands or mark decimals. One with a space
 * after it never does. */
xo_status check_commas(const char *list);

#endif
