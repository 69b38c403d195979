/* The table of operations. To add one, write its file and give it a row in ops.c. */
#ifndef OPS_OPS_H
#define OPS_OPS_H

#include "model/key.h"

/* NULL past the last one, or for an unknown name. */
const xo_operation *operation_at(size_t index);
const xo_operation *operation_named(const char *name);

bool operation_is_built_in(const xo_operation *op);

/* Plug-ins may be older than any other built-in operation, so one of the same name replaces it. */
bool operation_name_is_reserved(const char *name);

enum { MAX_PLUGIN_OPERATIONS = 8 };
/* Adds a copy of a plug-in's operation, for the life of the process. */
xo_status operation_register(const xo_operation *op, int interface_version);

/* Comma-separated. */
struct phrase operation_names(void);
struct phrase operand_names(const xo_operation *op);
struct phrase type_names(const xo_operation *op);
struct phrase variant_names(const xo_operation *op);

/* XO_UNSUPPORTED for a type, or a later variant, that the backend does not list. */
xo_status check_backend_takes(const xo_backend *backend, const xo_problem *problem);

/* Whether the operation compares the CPU with the GPU. True for an unknown one. */
bool operation_has_verdict(const char *name);

/* Refuses a problem too large for its sizes to be computed. */
xo_status describe_work(const xo_operation *op, const xo_problem *problem, xo_work *work);

/* Where the key's scenario has each operand. */
void operand_homes(const xo_operation *op, const struct race_key *key, const xo_work *work,
                   xo_place home[XO_MAX_OPERANDS]);

/* The timed loop touches the operands that change between calls, up to this size: see
 * engine/touches.h. They then stay in the second-level cache of any current core. It is the same on
 * every machine, so that their times compare. */
enum { MAX_TOUCHED_BYTES = 256 << 10 };

/* With `data = resident`, all but the reusable operand still do. `home` is from operand_homes. */
bool changes_between_calls(const xo_operation *op, const struct placement *data,
                           const xo_work *work, const xo_place home[XO_MAX_OPERANDS], int operand);

/* What one call moves between the host and the GPU, for a candidate on the given side. */
double crossing_bytes(const struct race_key *key, xo_side side);

#endif
