#include "tests/bench/mutants/mutants.h"

#include <stdlib.h>

uint8_t mutant_switches[MAX_MUTANTS];

__attribute__((constructor)) static void read_switches(void) {
    for (char *rest = getenv(ENV_MUTANTS); rest && *rest; rest += *rest != 0)
        mutant_switches[strtoul(rest, &rest, 10) % MAX_MUTANTS] = 1;
}
