/* Allocators that are wrong on purpose, for testing the reducer and the campaigns. */
#ifndef SW_TESTS_SABOTAGE_H
#define SW_TESTS_SABOTAGE_H

#include "core/spillway.h"

/* The default allocator, except that it fails as `how` says:
 *
 *     reload    the last load of a spill slot is left out
 *     crash     in a function with a switch, it writes past the end of a block of memory and aborts
 *     hang      in a function with a division, it never returns
 *     memory    in such a function, it takes memory without end
 *     two       both "reload" and "crash"
 *
 * `how` must outlive the result. */
SwAllocator sabotaged(const char *how);

#endif
