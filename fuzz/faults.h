/* The seeded faults, by name. core/support/fault.h has their hooks. */
#ifndef SW_FUZZ_FAULTS_H
#define SW_FUZZ_FAULTS_H

#include "core/spillway.h"
#include "core/support/fault.h"

#define ENV_FAULT "SPILLWAY_FAULT" /* the one that a harness program switches on */

/* Every fault is in this allocator, or in code that it shares with the others. */
#define FAULTY_ALLOCATOR "briggs"

typedef struct {
    const char *name;
    const char *effect;
} FaultInfo;

/* By SwFault. SW_NO_FAULT has a null name. */
extern const FaultInfo faults[SW_FAULT_END];

/* SW_NO_FAULT, with an error, if there is none of that name. */
SwFault fault_find(const char *name, SwError *error);

/* Switches on the named fault, or with NULL none. A build without the hooks refuses any name. */
bool fault_seed(const char *name, SwError *error);

#endif
