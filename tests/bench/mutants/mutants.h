/* One build holds a whole sample of mutants, each behind a switch of its own. */
#ifndef SW_TESTS_MUTANTS_H
#define SW_TESTS_MUTANTS_H

#include <stdint.h>

#define ENV_MUTANTS "SPILLWAY_MUTANTS" /* the numbers of those that start switched on */

enum { MAX_MUTANTS = 1 << 16 };

extern uint8_t mutant_switches[MAX_MUTANTS];

#endif
