/* Runs tasks in child processes, several at a time. A task that crashes loses only its own result.
 */
#ifndef SW_CLI_GAP_POOL_H
#define SW_CLI_GAP_POOL_H

#include "cli/cli.h"

typedef struct Pool Pool;

/* Runs in a child, on a copy of the parent's memory. */
typedef json_t *PoolTask(void *context, uint32_t number);

Pool *pool_new(SwArena *arena, uint32_t jobs);

/* Runs tasks 0 to `count` - 1, and returns as soon as the last has begun, so that `context` may be
 * freed and the next batch prepared. `label`, which must last, names them in the progress bar. */
bool pool_run(Pool *pool, PoolTask *task, void *context, uint32_t count, const char *label,
              SwError *error);

/* Waits for every task. The results are in the order given, with null where one crashed. */
json_t *pool_finish(Pool *pool);

#endif
