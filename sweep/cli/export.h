/* What `export` hands to `export --check`. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "cli/measuring.h"
#include "export/export.h"

/* `original` is the config of the run that the decisions come from. */
xo_status check_export(const struct invocation *invocation, const struct export_subject *subject,
                       const struct config *original, bool wants_json);

#endif
