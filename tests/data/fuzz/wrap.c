/* Linked into a second set of harness programs, where it stands in for sw_allocate. With SABOTAGE
 * in the environment, every allocator fails in that way. */
#include "tests/fuzz/sabotage.h"

#include <stdlib.h>

typedef SwFunction *Allocate(SwArena *, const SwAllocator *, const SwProblem *, SwError *);

Allocate real_allocate __asm__("__real_sw_allocate");
Allocate wrapped_allocate __asm__("__wrap_sw_allocate");

SwFunction *wrapped_allocate(SwArena *arena, const SwAllocator *allocator, const SwProblem *problem,
                             SwError *error) {
    const char *how = getenv("SABOTAGE");
    SwAllocator wrong = sabotaged(how);
    return real_allocate(arena, how ? &wrong : allocator, problem, error);
}
