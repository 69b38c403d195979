/* What differs between a stored run and the one that is to carry it on, in one message. */
#ifndef STORE_DIFFERENCES_H
#define STORE_DIFFERENCES_H

#include "base/text.h"

#include <jansson.h>

/* Starts zeroed. */
struct differences {
    struct phrase listed;
    int unlisted; /* for which a message has no room */
};

void differences_add(struct differences *differences, const char *words);
/* One for each member that differs, however deep. NULL is a value that is absent. */
void differences_of_values(struct differences *differences, const char *name, const json_t *then,
                           const json_t *now);
/* Of two results of config_text. A change that every sweep shares is one difference. */
void differences_of_configs(struct differences *differences, const char *then, const char *now);
/* XO_BAD_INPUT with a line for each, if there are any. */
xo_status differences_status(const struct differences *differences);

#endif
