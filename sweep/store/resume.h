/* Carrying on with a stored sweep, whose folder the caller has locked. */
#ifndef STORE_RESUME_H
#define STORE_RESUME_H

#include "model/record.h"

#include <jansson.h>

/* Refuses another config or machine. Otherwise it puts the finished races in `record`, and leaves
 * the rows' file holding just those, in the form that can be added to. */
xo_status prepare_to_resume(const char *folder, const json_t *manifest, const char *config_text,
                            struct record *record);
/* Adds to the stored manifest those of this one's warnings that it lacks. */
xo_status keep_new_warnings(const char *folder, const json_t *manifest);

#endif
